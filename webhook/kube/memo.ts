export function getOrCreate<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: (key: K) => V,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = create(key);
    map.set(key, value);
  }
  return value;
}

class Itself {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: a subclass then adds its fields to that object.
    return object;
  }
}

/**
 * Keeps the results for an object in a private field of it, which no copy, comparison or print sees. In a WeakMap they
 * would outlive V8's quick collections, and each review would leave garbage for a full one.
 */
class Results extends Itself {
  readonly #slots: unknown[] = [];

  static of(object: object): unknown[] {
    return (#slots in object ? object : new Results(object)).#slots;
  }
}

let slotCount = 0;
let lastObject: object | undefined;
let lastResults: unknown[] = [];

/**
 * Computes once per object or index bucket. Both are immutable, so the result lives exactly as long as it holds.
 * Each such function takes a slot for good, so none may be made per review.
 */
export function perObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  // Taken at the first call, so that the facts that a run never asks for leave no gaps in each object's results.
  let slot: number | undefined;
  return (key) => {
    slot ??= slotCount++;
    if (key !== lastObject) {
      lastResults = Results.of(key);
      lastObject = key;
    }
    const results = lastResults;
    results[slot] ??= compute(key);
    return results[slot] as V;
  };
}

export function groupBy<T, K>(items: Iterable<T>, keysOf: (item: T) => Iterable<K>): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) for (const key of keysOf(item)) getOrCreate(groups, key, () => []).push(item);
  return groups;
}

/** Of the items with one key, the last stands in the place of the first. */
export function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
