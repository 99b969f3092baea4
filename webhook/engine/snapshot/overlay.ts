import { type Index, indexOf } from '../../kube/indexes.ts';
import { type Kind, kindOf } from '../../kube/kinds.ts';
import { getOrCreate } from '../../kube/memo.ts';
import { type KubeObject, nameOf, ORIGIN } from '../../kube/object.ts';
import { membersOf } from '../../kube/operators/table.ts';
import { compareObjects, nearTo, type Snapshot } from './snapshot.ts';
import { storageKey, storageKeyOf } from './store.ts';

interface Change {
  readonly kind: Kind;
  readonly key: string;
  readonly replaced?: KubeObject;
  /** None for a deletion. */
  readonly object?: KubeObject;
}

interface ChangedKeys {
  readonly added: ReadonlyMap<string, readonly KubeObject[]>;
  readonly removed: ReadonlyMap<string, readonly KubeObject[]>;
  readonly buckets: Map<string, readonly KubeObject[]>;
}

function file(byKey: Map<string, KubeObject[]>, index: Index, object: KubeObject): void {
  for (const key of index.keysOf(object)) {
    const objects = byKey.get(key);
    if (!objects) byKey.set(key, [object]);
    else if (objects.at(-1) !== object) objects.push(object);
  }
}

function keysChangedIn(index: Index, changes: readonly Change[]): ChangedKeys {
  const [added, removed] = [new Map<string, KubeObject[]>(), new Map<string, KubeObject[]>()];
  for (const { object, replaced } of changes) {
    if (object) file(added, index, object);
    if (replaced) file(removed, index, replaced);
  }
  return { added, removed, buckets: new Map() };
}

/** The snapshot as it would be after some writes. It copies only the index buckets that they touch. */
export function withChanges(base: Snapshot, put: readonly KubeObject[], deleted: readonly KubeObject[] = []): Snapshot {
  const changes = [...put, ...deleted].map((object, position): Change => {
    const kind = kindOf(object);
    const stored = base.get(kind, object.metadata.namespace, nameOf(object), object);
    // An edited manifest replaces its own definition, not a namesake in another file.
    const replaced = stored?.[ORIGIN] && stored[ORIGIN].file !== object[ORIGIN]?.file ? undefined : stored;
    return { kind, key: storageKeyOf(object), replaced, object: position < put.length ? object : undefined };
  });
  const changedKeys = new Map<Index, ChangedKeys>();

  function find(kind: Kind, name: string, key: string): readonly KubeObject[] {
    const found = base.find(kind, name, key);
    const kinds = membersOf(kind);
    if (!changes.some((change) => kinds.includes(change.kind))) return found;
    const index = indexOf(kind, name);
    const { added, removed, buckets } = getOrCreate(changedKeys, index, () => keysChangedIn(index, changes));
    if (!added.has(key) && !removed.has(key)) return found;
    return getOrCreate(buckets, `${kind} ${key}`, () => {
      const kept = found.filter((object) => !removed.get(key)?.includes(object));
      const merged = [...kept, ...(added.get(key) ?? []).filter((object) => kinds.includes(kindOf(object)))];
      return merged.length > 1 ? merged.sort(compareObjects) : merged;
    });
  }

  return {
    serverVersion: base.serverVersion,
    coverage: (kind) => base.coverage(kind),
    find,
    near: (kind, index, key, from) => nearTo(from, find(kind, index, key)),
    get(kind, namespace, name, from) {
      const stored = base.get(kind, namespace, name, from);
      const change = changes.find((change) => change.kind === kind && change.key === storageKey(kind, namespace, name));
      return change && change.replaced === stored ? change.object : stored;
    },
  };
}

/** The snapshot without some of its objects. They are then unknown, not absent. */
export function hiding(base: Snapshot, isHidden: (object: KubeObject) => boolean): Snapshot {
  const results = new Map<readonly KubeObject[], readonly KubeObject[]>();
  const shown = (found: readonly KubeObject[]): readonly KubeObject[] =>
    getOrCreate(results, found, () => (found.some(isHidden) ? found.filter((object) => !isHidden(object)) : found));
  return {
    serverVersion: base.serverVersion,
    coverage: (kind) => (base.coverage(kind) === 'none' ? 'none' : 'partial'),
    find: (...query) => shown(base.find(...query)),
    near: (...query) => shown(base.near(...query)),
    get: (...query) => [base.get(...query)].find((object) => object && !isHidden(object)),
  };
}
