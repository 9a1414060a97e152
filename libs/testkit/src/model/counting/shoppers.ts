import type { Profile } from '../types.ts';

/** The person behind an id. After an erasure the id stands for someone new. */
export interface Person {
  id: string;
  key: string;
  sessions?: Set<Person>;
}

export class ModelShoppers {
  readonly profiles = new Map<string | undefined, Profile>();
  readonly #people = new Map<string, Person>();
  readonly #forgotten = new Set<Person>();
  /** Ids that were erased while they were excluded, and are known by a hash for as long as they are. */
  readonly #hashed = new Set<string>();
  #count = 0;

  putProfiles(profiles: Profile[]): void {
    for (const profile of profiles) this.profiles.set(profile.userId, profile);
  }

  personOf(id: string): Person {
    const person = this.#people.get(id) ?? { id, key: `${id}#${this.#count++}` };
    this.#people.set(id, person);
    return person;
  }

  seeTogether([user, session]: Person[]): void {
    if (user && session) user.sessions = (user.sessions ?? new Set()).add(session);
  }

  erase(id: string, isExcluded: (id: string) => boolean): void {
    const person = this.personOf(id);
    this.profiles.delete(id);
    for (const each of [person, ...(person.sessions ?? [])]) {
      if (this.#forgotten.has(each)) continue;
      this.#forget(each);
      if (isExcluded(each.id)) this.#hashed.add(each.id);
    }
  }

  dropHashes(isExcluded: (id: string) => boolean): void {
    for (const id of this.#hashed)
      if (!isExcluded(id) && this.#hashed.delete(id)) this.#forget(this.personOf(id));
  }

  /** Those whom no id leads to by now. */
  forgotten(): Set<Person> {
    return new Set(this.#forgotten);
  }

  #forget(person: Person): void {
    this.#forgotten.add(person);
    this.#people.delete(person.id);
  }
}
