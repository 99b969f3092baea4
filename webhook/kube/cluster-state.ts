import type { ChangeFacts } from './changes/fate.ts';
import type { Images } from './databases/images.ts';
import type { Drivers } from './drivers.ts';
import type { Kind } from './kinds.ts';
import { getOrCreate, perObject } from './memo.ts';
import { type KubeObject, ORIGIN } from './object.ts';
import { undecided } from './undecided.ts';

/**
 * How much of a kind is known.
 * - `none`: not watched, forbidden or disconnected.
 * - `partial`: files; more may exist elsewhere.
 * - `listed`: all that a cluster has now, but more may be about to be applied.
 * - `final`: absence is a fact.
 */
export type Coverage = 'none' | 'partial' | 'listed' | 'final';

/**
 * The objects around the one being judged: files, a cluster's cache, or both. Results are sorted by namespace and name,
 * and stay the same array until one of their objects changes.
 */
export interface Snapshot {
  /** Of several definitions, the one in the file of `from`, then in its directory; otherwise none. */
  get(kind: Kind, namespace: string | undefined, name: string, from?: KubeObject): KubeObject | undefined;
  find(kind: Kind, index: string, key: string): readonly KubeObject[];
  /** As `find`, but of files only those in the directory of `from`. Guesses draw on nothing else. */
  near(kind: Kind, index: string, key: string, from: KubeObject): readonly KubeObject[];
  coverage(kind: Kind): Coverage;
  readonly serverVersion?: string;
  /** In `plan`: the change that leads to this state. */
  readonly change?: ChangeFacts;
}

/** Something that could not be read, so that nothing is claimed about it. */
export interface Unchecked {
  readonly kind: string;
  /** Set if only one object of the kind, or one `File`, was not checked. */
  readonly name?: string;
  readonly reason: string;
}

/** What the user says of the cluster. It beats what the objects show. */
export interface ClusterSettings {
  readonly kubernetesVersion?: string;
  /** `none` or empty for a cluster without one. */
  readonly defaultStorageClass?: string;
  readonly tkgVersion?: string;
}

/** All that a fact may read besides its arguments. */
export interface ClusterState {
  readonly objects: Snapshot;
  readonly settings: ClusterSettings;
  readonly drivers: Drivers;
  readonly images: Images;
  readonly memo: Map<unknown, Map<unknown, unknown>>;
  /** The object that an admission request is about. Memoised facts must not read it. */
  readonly admitting?: KubeObject;
}

const newMap = (): Map<unknown, unknown> => new Map();

export function perState<K, V>(compute: (state: ClusterState, key: K) => V): (state: ClusterState, key: K) => V {
  return (state, key) => {
    const results = getOrCreate(state.memo, compute, newMap) as Map<K, V>;
    let result = results.get(key);
    if (result === undefined) {
      result = compute(state, key);
      results.set(key, result);
    }
    return result;
  };
}

export function requireCoverage(state: ClusterState, kind: Kind): void {
  if (state.objects.coverage(kind) === 'none') throw undecided(`the cluster's ${kind} objects`);
}

/** Files checked against a cluster are the only ones judged, so what the cluster holds must count as earlier. */
const liveFirst = perObject((rivals: readonly KubeObject[]) => [rivals.find((rival) => !rival[ORIGIN]) ?? rivals[0]]);

/**
 * The rival that a fault between several objects is held against. The first of them carries no finding, so that
 * two objects make one. An object under admission always does: it is the only one that can still be stopped.
 */
export function firstRival<T extends KubeObject>(
  state: ClusterState,
  rivals: readonly T[],
  self: KubeObject,
): T | undefined {
  const isOther = (rival: KubeObject): boolean =>
    rival.kind !== self.kind ||
    rival.metadata.name !== self.metadata.name ||
    rival.metadata.namespace !== self.metadata.namespace;
  if (state.admitting === self) return rivals.find(isOther);
  const first = (self[ORIGIN] && rivals.length > 1 ? liveFirst(rivals) : rivals)[0];
  return first && isOther(first) ? (first as T) : undefined;
}
