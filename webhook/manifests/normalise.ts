import { applyDefaults, setNamespace } from '../kube/defaults.ts';
import { BUILT_IN_KINDS, kindOf, WORKLOAD_SHAPES } from '../kube/kinds.ts';
import { isRecord, type KubeObject, ORIGIN, type Origin } from '../kube/object.ts';
import { podOf } from '../kube/pods/workload.ts';
import { valueAt } from '../kube/pointer.ts';
import { conform, type Mismatch } from '../kube/schema-conform.ts';

export interface FileContext {
  readonly file: string;
  readonly directory: string;
  readonly namespace: string;
  /** A kustomization names the file as a patch. */
  readonly isPatch: boolean;
}

/** An object as the API server would hand it to the webhook. A patch gets no defaults: its base may state them. */
export function normalise(
  written: KubeObject,
  { file, directory, namespace, isPatch }: FileContext,
  fromChart = false,
): { object: KubeObject; mismatches: readonly Mismatch[] } {
  const { object, mismatches, placeholders, incomplete } = conform(written);
  shareNames(object);
  // What Helm rendered is all there is, so what it lacks is a fault.
  const partial = isPatch || incomplete || (!fromChart && !isWhole(object));
  const namespaceOmitted = setNamespace(object, namespace);
  if (!partial) applyDefaults(object);
  const patch = isPatch || incomplete || (partial && /patch[^/]*$|(^|\/)patches\//i.test(file));
  const { volumeName } = isRecord(written.spec) ? written.spec : { volumeName: undefined };
  (object as { [ORIGIN]?: Origin })[ORIGIN] = {
    file,
    directory,
    namespaceOmitted,
    partial,
    patch,
    placeholders,
    fromChart,
    emptyVolumeName: volumeName === '' || volumeName === null,
  };
  return { object, mismatches };
}

/** The table's own strings compare by identity, and these two are compared for every fact about the object. */
function shareNames(object: { apiVersion: string; kind: string }): void {
  const builtIn = BUILT_IN_KINDS.get(object.kind);
  if (builtIn?.apiVersion !== object.apiVersion) return;
  object.apiVersion = builtIn.apiVersion;
  object.kind = builtIn.kind;
}

/** Whether it has what the API server demands of any object of its kind. */
function isWhole(object: KubeObject): boolean {
  const kind = kindOf(object);
  const has = (...path: string[]): boolean => valueAt(object, path) !== undefined;
  if (kind === 'PersistentVolumeClaim')
    return has('spec', 'accessModes') && has('spec', 'resources', 'requests', 'storage');
  if (kind === 'PersistentVolume')
    return has('spec', 'capacity') && has('spec', 'accessModes') && hasSource(object.spec);
  if (kind === 'StorageClass') return has('provisioner');
  const shape = WORKLOAD_SHAPES.get(kind);
  if (!shape) return true;
  // The beta versions took the selector from the template.
  if (shape.needsSelector && object.apiVersion === 'apps/v1' && !has('spec', 'selector')) return false;
  const { containers = [], initContainers = [] } = podOf(object)?.spec ?? {};
  return containers.length > 0 && [...containers, ...initContainers].every((container) => container.image);
}

function hasSource(spec: unknown): boolean {
  const isSource = ([field, value]: [string, unknown]): boolean =>
    isRecord(value) && !['capacity', 'claimRef', 'nodeAffinity'].includes(field);
  return isRecord(spec) && Object.entries(spec).some(isSource);
}
