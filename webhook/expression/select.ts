/** Reads JSON as CEL does, without converting it first. */
import { typeNameOf, Uint } from './scalars.ts';
import { exact, guardedForm, isExact } from './values.ts';

/** A Map is for keys that are not all texts. */
export type CelMap = Readonly<Record<string, unknown>> | ReadonlyMap<unknown, unknown>;

export function isMap(value: unknown): value is CelMap {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || prototype === Map.prototype;
}

/** JSON has one kind of number, and Kubernetes takes a whole one for an int. */
export function itemOf(holder: unknown, value: unknown): unknown {
  return typeof value === 'number' && Number.isInteger(value) && !isExact(holder) ? BigInt(value) : value;
}

/** The list itself, unless it has numbers to convert. */
export function itemsOf(list: readonly unknown[]): readonly unknown[] {
  for (let index = 0; index < list.length; index++)
    if (typeof list[index] === 'number') return isExact(list) ? list : exact(list.map((item) => itemOf(list, item)));
  return list;
}

/** `1`, `1u` and `1.0` are one key. */
function valueInMap(map: ReadonlyMap<unknown, unknown>, key: unknown): unknown {
  const wanted = key instanceof Uint ? key.value : Number.isInteger(key) ? BigInt(key as number) : key;
  if (typeof wanted !== 'bigint' || map.has(wanted)) return map.get(wanted);
  for (const [other, value] of map) if (other instanceof Uint && other.value === wanted) return value;
  return undefined;
}

/** Undefined if there is none. A null field of an object is absent, as it is to the API server. */
export function select(holder: unknown, key: unknown): unknown {
  if (typeof holder !== 'object' || holder === null) return undefined;
  if (Array.isArray(holder)) {
    const isIndex = typeof key === 'bigint' || typeof key === 'number' || key instanceof Uint;
    return isIndex ? itemOf(holder, holder[Number(key)]) : undefined;
  }
  let value: unknown;
  if (holder instanceof Map) value = valueInMap(holder, key);
  else if (typeof key === 'string' && Object.hasOwn(holder, key) && isMap(holder))
    value = (holder as Record<string, unknown>)[key];
  if (value === null) return isExact(holder) ? null : undefined;
  return key === 'holder' ? guardedForm(value) : itemOf(holder, value);
}

/** Whether `selectField` may be used for it. */
export function isOrdinaryField(name: string): boolean {
  return name !== 'holder' && !(name in Object.prototype);
}

/** As `select`. Most of a rule's time is spent here. */
export function selectField(holder: unknown, name: string): unknown {
  if (typeof holder !== 'object' || holder === null) return undefined;
  if (holder.constructor !== Object) return select(holder, name);
  const value = (holder as Record<string, unknown>)[name];
  if (value === null) return isExact(holder) ? null : undefined;
  return typeof value === 'number' ? itemOf(holder, value) : value;
}

/** It reads no value of a Secret: those are never null, and are behind getters. */
export function keysOf(map: CelMap): unknown[] {
  if (map instanceof Map) return [...map.keys()];
  const keys = Object.keys(map);
  return isExact(map) ? keys : keys.filter((key) => ((map as Record<string, unknown>)[key] ?? undefined) !== undefined);
}

export function hasKey(map: unknown, key: unknown): boolean {
  return !(map instanceof Map) && isExact(map)
    ? typeof key === 'string' && Object.hasOwn(map as object, key)
    : select(map, key) !== undefined;
}

/** Of two entries with one key, the later counts. */
export function mapOf(entries: readonly (readonly [unknown, unknown])[]): CelMap {
  if (entries.every(([key]) => typeof key === 'string')) return exact(Object.fromEntries(entries));
  const stray = entries.map(([key]) => typeNameOf(key)).find((type) => !/^(string|u?int|bool)$/.test(type));
  if (stray) throw new Error(`a ${stray} cannot be the key of a map`);
  return exact(new Map(entries));
}
