import type { Cluster } from 'kafkajs';

export const partitionsOf = (cluster: Cluster, topic: string): number[] =>
  cluster.findTopicPartitionMetadata(topic).map(({ partitionId }) => partitionId);

/** By partition: its first offset, its end, or the offset of its first record from a time on, which is -1 if there is none. */
export async function findOffsets(
  cluster: Cluster,
  topic: string,
  partitions: readonly number[],
  at: 'start' | 'end' | { timeMs: number },
): Promise<Map<number, number>> {
  const [found] = await cluster.fetchTopicsOffset([
    {
      topic,
      partitions: partitions.map((partition) => ({ partition })),
      ...(typeof at === 'string' ? { fromBeginning: at === 'start' } : { fromTimestamp: at.timeMs }),
    },
  ]);
  const offsets = new Map(found?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
  if (offsets.size < partitions.length) throw new Error(`the partitions of ${topic} have changed`);
  return offsets;
}
