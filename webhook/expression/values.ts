/** The values that expressions work on: JSON as it is, what CEL builds, and Secrets behind getters that count each read. */
import { encodeBase64 } from '../kube/base64.ts';
import { type Kind, kindOf } from '../kube/kinds.ts';
import { getOrCreate } from '../kube/memo.ts';
import { compareText } from '../kube/names.ts';
import { containsSecret, holdsSecret, isSecretText, secretFieldsOf } from '../kube/nested-secrets.ts';
import { isRecord, type KubeObject } from '../kube/object.ts';
import { Optional } from './scalars.ts';
import { Timestamp } from './time.ts';

const ORIGINAL = Symbol('original');

const exactValues = new WeakSet<object>();

/** By the node of a Secret that each stands for. */
const guardedForms = new WeakMap<object, object>();

const secretMaps = new WeakSet<object>();

let secretReads = 0;
let hasGuards = false;

/** Whatever was computed while this count rose depends on a Secret's values, and must not be shown. */
export function secretReadCount(): number {
  return secretReads;
}

export function noteSecretRead(): void {
  secretReads++;
}

/** Whether the node is the `data`, `stringData` or annotations of a Secret that a rule has seen, or holds a nested one. */
export function isSecretMap(node: unknown): boolean {
  return hasGuards && secretMaps.has(node as object);
}

/** Whether a list or map holds its values as they are, so that `1.0` is a double in it and null a value. */
export function isExact(holder: unknown): boolean {
  return exactValues.has(holder as object);
}

/** For a map whose values are not known yet. */
export function markedExact<T extends object>(holder: T): T {
  exactValues.add(holder);
  return holder;
}

const isNumberOrNull = (value: unknown): boolean => typeof value === 'number' || value === null;

/** For a list or map that CEL has built. */
export function exact<T extends object>(holder: T): T {
  const values = Array.isArray(holder) ? holder : holder instanceof Map ? [...holder.values()] : Object.values(holder);
  if (values.some(isNumberOrNull)) exactValues.add(holder);
  return holder;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype
  );
}

function standingFor<T extends object>(original: object, copy: T): T {
  hasGuards = true;
  return Object.defineProperty(copy, ORIGINAL, { value: originalOf(original) });
}

/** The node that a value was made from, which is how facts and positions recognise it. */
export function originalOf(value: unknown): unknown {
  // Each fact asks this of each argument, and most runs meet no Secret.
  return hasGuards && typeof value === 'object' && value !== null && ORIGINAL in value ? value[ORIGINAL] : value;
}

function guard(original: object, values: Record<string, unknown>, isSecret: (value: string) => boolean): object {
  const form = standingFor(original, {});
  for (const [key, value] of Object.entries(values)) {
    const get = (): unknown => {
      if (isSecret(String(value))) noteSecretRead();
      return value;
    };
    Object.defineProperty(form, key, { enumerable: true, get });
  }
  guardedForms.set(original, form);
  secretMaps.add(original);
  exactValues.add(form);
  return form;
}

/** As the API server stores it, with `stringData` merged into `data`, so that a rule needs only one of them. */
function guardSecret(secret: KubeObject): object {
  const { data, stringData, ...rest } = secret;
  const { metadata } = secret;
  // Annotations such as kubectl's last-applied one hold a copy of the whole Secret.
  if (isRecord(metadata.annotations)) {
    const annotations = guard(metadata.annotations, metadata.annotations, (value) =>
      /\b(data|stringData)\W*:/.test(value),
    );
    guardedForms.set(metadata, standingFor(metadata, { ...metadata, annotations }));
  }
  const written = isRecord(stringData) ? stringData : {};
  guard(written, written, () => true);
  const encoded = Object.entries(written).map(([key, value]) => [key, encodeBase64(String(value))]);
  const stored = isRecord(data) ? data : {};
  const merged = guard(stored, { ...stored, ...Object.fromEntries(encoded) }, () => true);
  return standingFor(secret, { ...rest, metadata: guardedForm(metadata), data: merged });
}

/** Copies only the nodes on the way to a Secret that another object carries. */
function guardNested(node: unknown, isInside: boolean): unknown {
  if (typeof node !== 'object' || node === null || !(isInside || containsSecret(node))) return node;
  const secretFields = isRecord(node) ? secretFieldsOf(node) : [];
  const form = standingFor(node, Array.isArray(node) ? [] : {});
  for (const [key, value] of Object.entries(node)) {
    const inside = isInside || secretFields.includes(key);
    const child = guardNested(value, inside);
    const isSecret = typeof value !== 'object' && (inside || isSecretText(value));
    const get = (): unknown => {
      if (isSecret) noteSecretRead();
      return child;
    };
    Object.defineProperty(form, key, { enumerable: true, get });
  }
  guardedForms.set(node, form);
  secretMaps.add(node);
  return form;
}

/** A search of every pod for a Secret would cost more than most rules do, and no pod is known to carry one. */
export function mayCarrySecret(kind: Kind): boolean {
  return kind === 'Secret' || kind === 'ConfigMap' || kind.includes('/');
}

/** Every object that a rule is given must pass through here. */
export function visibleForm(object: KubeObject): unknown {
  if (object.kind === 'Secret') return getOrCreate(guardedForms, object, () => guardSecret(object));
  if (!mayCarrySecret(kindOf(object)) || !holdsSecret(object)) return object;
  return guardedForms.get(object) ?? guardNested(object, false);
}

/** For a node that was reached around the getters: by a path, or as the `holder` in a fact's result. */
export function guardedForm(node: unknown): unknown {
  return (hasGuards && guardedForms.get(node as object)) || node;
}

/** A list may hold one large node many times, and so be far longer in print than it is in memory. */
const MAX_PRINTED_NODES = 1_000_000;

interface Printed {
  nodes: number;
}

function count(printed: Printed): void {
  if (++printed.nodes > MAX_PRINTED_NODES)
    throw new Error('a value of more than a million parts cannot be written out');
}

/** `abridge` may give a stand-in for any node. */
export function toJson(value: unknown, abridge?: (node: unknown) => unknown, printed: Printed = { nodes: 0 }): unknown {
  count(printed);
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => toJson(item, abridge, printed));
  if (value instanceof Optional) return toJson(value.value, abridge, printed);
  const standIn = abridge?.(value);
  if (standIn !== undefined) return standIn;
  if (value instanceof Timestamp) return value.date.toISOString();
  if (!isPlain(value) && !(value instanceof Map)) return String(value);
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(
    entries.flatMap(([key, item]) =>
      item === undefined ? [] : [[String(key), toJson(key === 'holder' ? guardedForm(item) : item, abridge, printed)]],
    ),
  );
}

/** Equal values give equal text, whatever the order of their keys. */
export function toCanonicalJson(value: unknown): string {
  const byKey = ([left]: [string, unknown], [right]: [string, unknown]): number => compareText(left, right);
  return JSON.stringify(value, (_, node: unknown) =>
    isRecord(node) ? Object.fromEntries(Object.entries(node).sort(byKey)) : node,
  );
}

/** For messages: a list of scalars reads as `a, b`. */
export function toText(value: unknown, printed: Printed = { nodes: 0 }): string {
  count(printed);
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return value.map((item) => toText(item, printed)).join(', ');
  const json = toJson(value, undefined, printed);
  return typeof json === 'string' ? json : JSON.stringify(json);
}

export const HIDDEN = '[secret]';

/** The text, unless working it out read a Secret's values. */
export function unlessSecret(compute: () => string): string {
  const before = secretReads;
  const text = compute();
  return secretReads === before ? text : HIDDEN;
}
