import type { Flag, Strategy } from '../document.ts';

/** The few writes that both Unleash and the flags file can do. */
export interface FlagStore {
  /** Adds the flag, switched off. Resolves to false, and changes nothing, if it exists. */
  create(flag: Flag): Promise<boolean>;
  strategies(flag: string): Promise<Strategy[]>;
  /** Replaces the strategy at that position; one past the last adds it. */
  putStrategy(flag: string, position: number, strategy: Strategy): Promise<void>;
  setEnabled(flag: string, enabled: boolean): Promise<void>;
}
