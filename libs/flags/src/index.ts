export * from './admin/flag-admin.ts';
export type { UnleashAdminSettings } from './admin/unleash-store.ts';
export type { Choice, RankingAlgorithms, Split, SplitVariant } from './choice.ts';
export { flagNameOf } from './document.ts';
export type { FlagFacets } from './evaluator.ts';
export { type FlagDescription, type Flags, type FlagsOptions, openFlags } from './flags.ts';
export type { FlagsStatus } from './follow.ts';
export type { RuleDescription } from './plan.ts';
export type { UnleashSettings } from './sources.ts';
