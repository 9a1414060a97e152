export const ROLES = ['ingest', 'ranker', 'bff'] as const;
export type Role = (typeof ROLES)[number];
