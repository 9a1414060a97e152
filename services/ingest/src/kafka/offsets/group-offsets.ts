import type { Broker, TopicOffsets } from 'kafkajs';
import type { Generation } from '../group/membership.ts';

/** What bestboard keeps beside each offset that it commits. */
export interface Note {
  /** The database whose stored offset it repeats. */
  database: string;
  pass: string;
  /** Where the pass began. */
  firstOffset: number;
}

export interface GroupOffset {
  offset: number;
  /** Absent if anything else has set the offset: an operator's tool, or bestboard 0.1.0. */
  note?: Note;
}

const NOTE = /^bestboard at (\d+) from (\d+) pass (\S+) database (\S+)$/;

const textOf = ({ offset, note }: Required<GroupOffset>) =>
  `bestboard at ${offset} from ${note.firstOffset} pass ${note.pass} database ${note.database}`;

function offsetOf(offset: number, text: string | null | undefined): GroupOffset {
  const [, at, from, pass = '', database = ''] = NOTE.exec(text ?? '') ?? [];
  // A tool may keep the text while it moves the offset.
  return Number(at) === offset ? { offset, note: { database, pass, firstOffset: Number(from) } } : { offset };
}

/** By partition, for those that have one. */
export async function readGroupOffsets(
  coordinator: Broker,
  groupId: string,
  topic: string,
  partitions: readonly number[],
): Promise<Map<number, GroupOffset>> {
  const topics = [{ topic, partitions: partitions.map((partition) => ({ partition })) }] as TopicOffsets[];
  const { responses } = await coordinator.offsetFetch({ groupId, topics });
  const found: { partition: number; offset: string; metadata?: string | null }[] =
    responses[0]?.partitions ?? [];
  return new Map(
    found
      .filter(({ offset }) => Number(offset) >= 0)
      .map(({ partition, offset, metadata }) => [partition, offsetOf(Number(offset), metadata)]),
  );
}

export async function commitGroupOffsets(
  { coordinator, id, subscription: { topic } }: Generation,
  offsets: ReadonlyMap<number, Required<GroupOffset>>,
): Promise<void> {
  if (offsets.size === 0) return;
  const partitions = Array.from(offsets, ([partition, each]) => ({
    partition,
    offset: String(each.offset),
    metadata: textOf(each),
  }));
  await coordinator.offsetCommit({ ...id, topics: [{ topic, partitions }] });
}
