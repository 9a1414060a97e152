import { LRUCache } from 'lru-cache';
import { getOrAdd } from '../collections.ts';
import { openContent } from './envelopes.ts';

/** Names match whatever their letter case, spaces, hyphens or underscores. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

const MAX_CACHED_NAME_CHARS = 100;

/** Looks names up by their folded form. Producers repeat a few spellings, so each is folded once. */
export function nameLookup<Meaning>(
  names: [string, Meaning][],
  fold = foldName,
): (name: string) => Meaning | undefined {
  const exact = new Map(names);
  const folded = new Map(names.map(([name, meaning]) => [fold(name), meaning]));
  const seen = new LRUCache<string, [Meaning | undefined]>({
    max: 1000,
    memoMethod: (name) => [folded.get(fold(name))],
  });
  return (name) => exact.get(name) ?? (name.length > MAX_CACHED_NAME_CHARS ? undefined : seen.memo(name)[0]);
}

/** A name, or a path such as `product.id`. Of two for one field, the lower precedence wins. */
export type FieldName<Field> = [name: string, field: Field, precedence: number];

/** The precedence of a name from the config file. A field's own name has 0. */
export const SHOP_NAME = -1;

export function listFieldNames<Field extends string>(
  aliases: Record<Field, readonly string[]>,
  shopNames: Record<string, NoInfer<Field>>,
): FieldName<Field>[] {
  return [
    ...(Object.keys(aliases) as Field[]).flatMap((field) =>
      [field, ...aliases[field]].map((name, index): FieldName<Field> => [name, field, index]),
    ),
    ...Object.entries(shopNames).map(([name, field]): FieldName<Field> => [name, field, SHOP_NAME]),
  ];
}

/** Adds a source's known fields to `fields`. `precedences` tells, where it is not 0, how each was named. */
export type Picker<Field extends string> = (
  source: object,
  fields: Partial<Record<Field, unknown>>,
  precedences: Partial<Record<Field, number>>,
) => void;

interface Member<Field extends string> {
  field: Field | undefined;
  precedence: number;
  /** For the paths that go through this member. */
  pickInside: Picker<Field> | undefined;
}

function membersOf<Field extends string>(names: FieldName<Field>[], keepsNull: boolean) {
  const members = new Map<string, Member<Field>>();
  const memberNamed = (name: string) =>
    getOrAdd(members, foldName(name), () => ({ field: undefined, precedence: 0, pickInside: undefined }));
  const pathsByMember = new Map<Member<Field>, FieldName<Field>[]>();
  const named = names.flatMap(([name, field, precedence]): [string, Member<Field>][] => {
    // A member's own name may hold dots too.
    const whole = Object.assign(memberNamed(name), { field, precedence });
    const [first = '', ...rest] = name.split('.');
    if (rest.length === 0) return [[name, whole]];
    getOrAdd(pathsByMember, memberNamed(first), () => []).push([rest.join('.'), field, precedence]);
    return [
      [name, whole],
      [first, memberNamed(first)],
    ];
  });
  for (const [member, paths] of pathsByMember) member.pickInside = createPicker(paths, { keepsNull });
  return named;
}

/** Whatever is not named is left behind here, since order events carry card numbers. So are empty values. */
export function createPicker<Field extends string>(
  names: FieldName<Field>[],
  { keepsNull = false } = {},
): Picker<Field> {
  const lookUp = nameLookup(membersOf(names, keepsNull));

  return (source, fields, precedences) => {
    for (const name in source) {
      const member = lookUp(name);
      const value = (source as Record<string, unknown>)[name];
      if (!member || value === undefined || value === '' || (value === null && !keepsNull)) continue;
      const { field, precedence, pickInside } = member;
      if (pickInside)
        pickInside(Array.isArray(value) ? value : (openContent(value) ?? {}), fields, precedences);
      if (field === undefined) continue;
      if (fields[field] !== undefined && (precedences[field] ?? 0) <= precedence) continue;
      fields[field] = value;
      if (precedence !== 0 || field in precedences) precedences[field] = precedence;
    }
  };
}
