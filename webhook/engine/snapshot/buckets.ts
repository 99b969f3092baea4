import type { KubeObject } from '../../kube/object.ts';
import { compareObjects, NO_OBJECTS } from './snapshot.ts';

class Crowd {
  sorted: readonly KubeObject[] | undefined;

  constructor(readonly members: Set<KubeObject>) {}
}

/** Objects by key. Reading a key gives the same array until that key changes, so facts can be memoised on it. */
export class Buckets {
  // Most keys have one object, and an array of one is a fraction of a Set's size.
  readonly #buckets = new Map<string, readonly [KubeObject] | Crowd>();

  add(key: string, object: KubeObject): void {
    const bucket = this.#buckets.get(key);
    if (!bucket) this.#buckets.set(key, [object]);
    else if (!(bucket instanceof Crowd)) this.#buckets.set(key, new Crowd(new Set([bucket[0], object])));
    else {
      bucket.members.add(object);
      bucket.sorted = undefined;
    }
  }

  remove(key: string, object: KubeObject): void {
    const bucket = this.#buckets.get(key);
    if (bucket instanceof Crowd) {
      bucket.members.delete(object);
      bucket.sorted = undefined;
      if (bucket.members.size === 0) this.#buckets.delete(key);
    } else if (bucket?.[0] === object) this.#buckets.delete(key);
  }

  get(key: string): readonly KubeObject[] {
    const bucket = this.#buckets.get(key) ?? NO_OBJECTS;
    if (!(bucket instanceof Crowd)) return bucket;
    bucket.sorted ??= [...bucket.members].sort(compareObjects);
    return bucket.sorted;
  }

  everything(): KubeObject[] {
    const objects: KubeObject[] = [];
    for (const bucket of this.#buckets.values()) {
      for (const object of bucket instanceof Crowd ? bucket.members : bucket) objects.push(object);
    }
    return objects;
  }
}
