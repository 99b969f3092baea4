import type { Snapshot } from '../../kube/cluster-state.ts';
import { kindOf } from '../../kube/kinds.ts';
import { getOrCreate, groupBy, perObject } from '../../kube/memo.ts';
import { compareText } from '../../kube/names.ts';
import { controllerOf, type KubeObject, nameOf, ORIGIN } from '../../kube/object.ts';
import { isSpokenFor } from '../../kube/pods/workload.ts';

export type { Coverage, Snapshot } from '../../kube/cluster-state.ts';

export const NO_OBJECTS: readonly KubeObject[] = [];

/** The order of every lookup's result, so that no finding depends on the order of files or events. */
export function compareObjects(left: KubeObject, right: KubeObject): number {
  return (
    compareText(left.metadata.namespace ?? '', right.metadata.namespace ?? '') ||
    compareText(nameOf(left), nameOf(right)) ||
    compareText(left.kind, right.kind) ||
    compareText(left[ORIGIN]?.file ?? '', right[ORIGIN]?.file ?? '')
  );
}

const byFileOf = perObject((objects: readonly KubeObject[]) => groupBy(objects, (object) => [object[ORIGIN]?.file]));

const placesOf = perObject((objects: readonly KubeObject[]) => ({
  byDirectory: groupBy(objects, (object) => [object[ORIGIN]?.directory]),
  near: new Map<string, readonly KubeObject[]>(),
}));

/** The objects that come from a cluster or from the directory of `from`. */
export function nearTo(from: KubeObject, objects: readonly KubeObject[]): readonly KubeObject[] {
  const directory = objects.length > 0 ? from[ORIGIN]?.directory : undefined;
  if (directory === undefined) return objects;
  if (objects.length === 1 && objects[0]?.[ORIGIN]?.directory === directory) return objects;
  const { byDirectory, near } = placesOf(objects);
  const [beside, live] = [byDirectory.get(directory), byDirectory.get(undefined)];
  if (!beside || !live) return beside ?? live ?? NO_OBJECTS;
  return getOrCreate(near, directory, () => [...beside, ...live].sort(compareObjects));
}

/** Of an object's definitions, the only one; or the only one in the file of `from`, or else in its directory. */
export function definitionFor(
  from: KubeObject | undefined,
  definitions: readonly KubeObject[],
): KubeObject | undefined {
  if (definitions.length < 2) return definitions[0];
  const { file, directory } = from?.[ORIGIN] ?? {};
  const closest = byFileOf(definitions).get(file) ?? placesOf(definitions).byDirectory.get(directory);
  return closest?.length === 1 ? closest[0] : undefined;
}

/** A pod, ReplicaSet or Job whose workload is in the snapshot repeats that workload's faults, so it is not judged again. */
export function isJudgedThroughParent(snapshot: Snapshot, object: KubeObject): boolean {
  const owner = controllerOf(object);
  if (!owner || !isSpokenFor(snapshot, object) || object.kind === 'PersistentVolumeClaim') return false;
  return snapshot.get(kindOf(owner), object.metadata.namespace, owner.name, object) !== undefined;
}
