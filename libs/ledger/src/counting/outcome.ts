import type { InputError } from '@bestboard/ranking';

/** What became of an event. An `InputError` holds the reason for a rejection. */
export type Outcome = 'accepted' | 'duplicate' | InputError;
