import type { Cluster, GroupDescription } from 'kafkajs';
import { type Coordinator, findCoordinator, isAnswer, type MemberId } from '../client.ts';
import { SILENCE_LIMIT_MS } from '../connect.ts';
import { partitionsOf } from '../partitions.ts';
import { assign, partitionsIn, protocolOf, type Subscription, subscriptionOf } from './assigner.ts';

/** The least that brokers allow by default. A killed or frozen member's partitions lie idle this long. */
const SESSION_TIMEOUT_MS = 6000;
/** The coordinator is silent until all members have joined, or this has passed. */
const REBALANCE_TIMEOUT_MS = SILENCE_LIMIT_MS - 2000;

/** A member's time in the group from one rebalance to the next. */
export interface Generation {
  coordinator: Coordinator;
  id: MemberId & { groupGenerationId: number };
  subscription: Subscription;
  partitions: number[];
  /** Members that read the same topic into another database. */
  strangers: Subscription[];
  /** Throws once the generation is over. */
  heartbeat(): Promise<void>;
}

class RejoinError extends Error {}

/** Whether joining again is all that it takes. */
export const callsForRejoin = (error: unknown) =>
  error instanceof RejoinError ||
  isAnswer(error, 'REBALANCE_IN_PROGRESS', 'ILLEGAL_GENERATION', 'UNKNOWN_MEMBER_ID');

/** It outlives its connections, so that after a broker's failure the group need not wait for its session to end. */
export class Membership {
  readonly #groupId: string;
  #memberId = '';
  #coordinator: Coordinator | undefined;

  constructor(groupId: string) {
    this.#groupId = groupId;
  }

  async join(cluster: Cluster, subscription: Subscription): Promise<Generation> {
    const [groupId, { topic }] = [this.#groupId, subscription];
    const coordinator = await findCoordinator(cluster, groupId);
    this.#coordinator = coordinator;
    await cluster.refreshMetadata();
    const partitionCount = partitionsOf(cluster, topic).length;
    const { memberId, generationId, members } = await coordinator
      .joinGroup({
        groupId,
        memberId: this.#memberId,
        sessionTimeout: SESSION_TIMEOUT_MS,
        rebalanceTimeout: REBALANCE_TIMEOUT_MS,
        groupProtocols: [protocolOf(subscription, partitionCount)],
      })
      .catch((error) => {
        if (isAnswer(error, 'UNKNOWN_MEMBER_ID')) this.#memberId = '';
        throw error;
      });
    this.#memberId = memberId;
    // Only the leader is told of the members.
    const groupAssignment = await assign(coordinator, members);
    const { memberAssignment } = await coordinator.syncGroup({
      groupId,
      memberId,
      generationId,
      groupAssignment,
    });
    const partitions = partitionsIn(memberAssignment, topic);
    // The leader may know of partitions that this member does not.
    if (partitions.some((partition) => partition >= partitionCount)) throw new RejoinError();

    const id = { groupId, memberId, groupGenerationId: generationId };
    return {
      coordinator,
      id,
      subscription,
      partitions,
      strangers: await findStrangers(coordinator, groupId, subscription),
      async heartbeat() {
        await coordinator.heartbeat(id);
        if (partitionsOf(cluster, topic).length !== partitionCount) throw new RejoinError();
      },
    };
  }

  async leave(): Promise<void> {
    const [coordinator, memberId] = [this.#coordinator, this.#memberId];
    this.#coordinator = undefined;
    if (!coordinator || !memberId) return;
    await coordinator.leaveGroup({ groupId: this.#groupId, memberId });
    this.#memberId = '';
  }
}

async function findStrangers(coordinator: Coordinator, groupId: string, own: Subscription) {
  const { groups }: { groups: GroupDescription[] } = await coordinator.describeGroups({
    groupIds: [groupId],
  });
  const { state = '', members = [] } = groups[0] ?? {};
  // The members' subscriptions are then left out.
  if (state.endsWith('Rebalance')) throw new RejoinError();
  return members
    .filter(({ memberMetadata }) => memberMetadata?.length)
    .map(subscriptionOf)
    .filter(
      ({ topic, database, server }) =>
        topic === own.topic && (database !== own.database || server !== own.server),
    );
}
