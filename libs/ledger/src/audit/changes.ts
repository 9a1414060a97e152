import type { Algorithm, EventType, Pin } from '@bestboard/ranking';

type PinDetails = Omit<Pin, 'id' | 'note'> & { pinId: number };

/**
 * Every change that the audit trail knows, with what it keeps of it. The trail outlives an erasure, so there is no
 * place here for a shopper's id, nor for a note, a file's name or a URL, any of which may hold one.
 */
export interface AuditedChanges {
  'product.update': { productId: string; hidden?: boolean | undefined; soldOut?: boolean | undefined };
  'pin.create': PinDetails;
  'pin.remove': PinDetails;
  'exclusion.create': {
    exclusionId: number;
    shopperCount: number;
    productCount: number;
    anonymous: boolean;
    types: EventType[] | undefined;
    from: string | undefined;
    to: string | undefined;
  };
  'exclusion.lift': { exclusionId: number };
  'shopper.erase': Record<string, never>;
  'import.start': { importId: number; kind: string; fileCount: number };
  'import.undo': { importId: number; kind: string };
  'flags.create': { flags: string[] };
  'flags.split': {
    ranking: string;
    shares: { name: string; percent: number; algorithm?: Algorithm | undefined }[];
  };
  'flags.off': { ranking: string };
  'key.create': { name: string; role: string };
  'key.revoke': { name: string };
  'boards.rebuild': Record<string, never>;
}

export type AuditedChange = {
  [Action in keyof AuditedChanges]: { action: Action; details: AuditedChanges[Action] };
}[keyof AuditedChanges];
