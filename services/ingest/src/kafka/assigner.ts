import { getOrAdd } from '@bestboard/ranking';
import type { PartitionAssigner } from 'kafkajs';
import { isMissingTopic, kafkajs } from './client.ts';

const NAME = 'bestboard-by-topic';
const VERSION = 0;
const NO_DATA = Buffer.alloc(0);

/**
 * Deals each topic's partitions among the members that read that topic. kafkajs's own assigner takes every
 * member to read the leader's topics, and would leave the other topics unread.
 */
export const assignByTopic: PartitionAssigner = ({ cluster }) => {
  const { MemberAssignment, MemberMetadata } = kafkajs().AssignerProtocol;

  const partitionsOf = async (topic: string): Promise<number[]> => {
    // Asked afresh: the leader keeps no metadata on the topics of other members.
    const { metadata } = cluster as unknown as {
      metadata(options: {
        topics: string[];
      }): Promise<{ topicMetadata: { partitionMetadata: { partitionId: number }[] }[] }>;
    };
    const { topicMetadata } = await metadata.call(cluster, { topics: [topic] }).catch((error) => {
      if (!isMissingTopic(error)) throw error;
      return { topicMetadata: [] };
    });
    return topicMetadata.flatMap(({ partitionMetadata }) =>
      partitionMetadata.map(({ partitionId }) => partitionId),
    );
  };

  return {
    name: NAME,
    version: VERSION,
    protocol({ topics }) {
      // The broker rebalances when a member's data changes, so new partitions get a reader.
      const userData = Buffer.from(
        topics.map((topic) => cluster.findTopicPartitionMetadata(topic).length).join(),
      );
      return { name: NAME, metadata: MemberMetadata.encode({ version: VERSION, topics, userData }) };
    },
    async assign({ members }) {
      const readers = new Map<string, Record<string, number[]>[]>();
      const shares = members.map(({ memberId, memberMetadata }) => {
        const assignment: Record<string, number[]> = Object.create(null);
        for (const topic of MemberMetadata.decode(memberMetadata)?.topics ?? [])
          getOrAdd(readers, topic, () => []).push(assignment);
        return { memberId, assignment };
      });
      for (const [topic, assignments] of readers) {
        const partitions = await partitionsOf(topic);
        for (const [turn, assignment] of assignments.entries()) {
          assignment[topic] = partitions.filter((partition) => partition % assignments.length === turn);
        }
      }
      return shares.map(({ memberId, assignment }) => ({
        memberId,
        memberAssignment: MemberAssignment.encode({ version: VERSION, assignment, userData: NO_DATA }),
      }));
    },
  };
};
