import type { Admin, EachBatchPayload } from 'kafkajs';
import type { GroupOffsets } from './commits.ts';

/** Commits as the member that fetched last. The consumer's own method does nothing once it is stopping. */
export function groupOffsets(
  admin: Admin,
  groupId: string,
  topic: string,
  lastFetch: () => EachBatchPayload | undefined,
): GroupOffsets {
  return {
    async commit(partition, offset, metadata) {
      const partitions = [{ partition, offset: String(offset), metadata }];
      await lastFetch()?.commitOffsetsIfNecessary({ topics: [{ topic, partitions }] });
    },
    async readNotes() {
      await admin.connect();
      const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
      return new Map(committed?.partitions.map(({ partition, metadata }) => [partition, metadata]));
    },
  };
}
