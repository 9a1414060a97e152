import type { Location } from '@bestboard/ledger';
import { getOrAdd } from '@bestboard/ranking';
import type { Broker } from 'kafkajs';
import { isMissingTopic, kafkajs, type Member } from '../client.ts';

const NAME = 'bestboard-by-topic';
const VERSION = 0;
const NO_DATA = Buffer.alloc(0);

/** What a member tells the others. */
export interface Subscription extends Location {
  topic: string;
}

/** The broker rebalances when a member's data changes, so with their count in it new partitions get a reader. */
export function protocolOf({ topic, database, server }: Subscription, partitionCount: number) {
  const userData = Buffer.from([partitionCount, database, server].join(' '));
  const metadata = kafkajs().AssignerProtocol.MemberMetadata.encode({
    version: VERSION,
    topics: [topic],
    userData,
  });
  return { name: NAME, metadata };
}

export function subscriptionOf({ memberMetadata }: Member): Subscription {
  const metadata = kafkajs().AssignerProtocol.MemberMetadata.decode(memberMetadata);
  const [, database = '', server = ''] = String(metadata?.userData).split(' ');
  return { topic: metadata?.topics[0] ?? '', database, server };
}

export function partitionsIn(memberAssignment: Buffer, topic: string): number[] {
  const { assignment = {} } = kafkajs().AssignerProtocol.MemberAssignment.decode(memberAssignment) ?? {};
  return Object.entries(assignment).find(([name]) => name === topic)?.[1] ?? [];
}

/** Asked afresh: the leader keeps no metadata on the topics of other members. */
async function askPartitions(broker: Broker, topic: string): Promise<number[]> {
  const { topicMetadata } = await broker.metadata([topic]).catch((error) => {
    if (!isMissingTopic(error)) throw error;
    return { topicMetadata: [] };
  });
  return topicMetadata.flatMap(({ partitionMetadata }) =>
    partitionMetadata.map(({ partitionId }) => partitionId),
  );
}

/**
 * Deals each topic's partitions among the members that read it into one database. A copy of the shop that has joined the
 * group is dealt all of them too, so that it takes none from the original.
 */
export async function assign(broker: Broker, members: readonly Member[]) {
  const teams = new Map<string, Member[]>();
  for (const member of members)
    getOrAdd(teams, JSON.stringify(subscriptionOf(member)), () => []).push(member);
  const shares = [];
  for (const team of teams.values()) {
    const { topic } = subscriptionOf(team[0] as Member);
    const partitions = await askPartitions(broker, topic);
    for (const [turn, { memberId }] of team.entries()) {
      const assignment = { [topic]: partitions.filter((partition) => partition % team.length === turn) };
      const share = { version: VERSION, assignment, userData: NO_DATA };
      shares.push({ memberId, memberAssignment: kafkajs().AssignerProtocol.MemberAssignment.encode(share) });
    }
  }
  return shares;
}
