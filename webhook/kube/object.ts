/** Marks an object that was read from a file. Objects from a cluster have none. */
export const ORIGIN: unique symbol = Symbol('origin');

export interface Origin {
  readonly file: string;
  readonly directory: string;
  /** The namespace was filled in, so `kubectl -n` or a kustomization may choose another. */
  readonly namespaceOmitted?: boolean;
  /** Helm rendered it. */
  readonly fromChart?: boolean;
  /** Something beside it was not rendered, and may make the class or claim that seems to be missing. */
  readonly amidUnrendered?: boolean;
  /** A Kustomize patch: what it lacks may be in its base. */
  readonly partial?: boolean;
  /** Something marks it as a patch. An object that is only `partial` may just lack a required field. */
  readonly patch?: boolean;
  /** A `${VAR}` stands where a number, a boolean or a structure belongs. */
  readonly placeholders?: boolean;
  /** A claim writes `volumeName` with no value. The defaults drop that, but an apply sends it. */
  readonly emptyVolumeName?: boolean;
}

export type Labels = Readonly<Record<string, string>>;

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid?: string;
  readonly controller?: boolean;
}

export interface ManagedFields {
  readonly manager?: string;
  readonly fieldsV1?: Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;
}

export interface Metadata {
  readonly name?: string;
  readonly generateName?: string;
  readonly namespace?: string;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly finalizers?: readonly string[];
  readonly ownerReferences?: readonly OwnerReference[];
  readonly managedFields?: readonly ManagedFields[];
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly deletionGracePeriodSeconds?: number;
}

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Metadata;
  readonly [ORIGIN]?: Origin;
  readonly [field: string]: unknown;
}

export interface ObjectReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function nameOf(object: KubeObject): string {
  return object.metadata.name ?? object.metadata.generateName ?? '';
}

export function referenceTo(object: KubeObject): ObjectReference {
  const { apiVersion, kind } = object;
  const { namespace } = object.metadata;
  return namespace ? { apiVersion, kind, namespace, name: nameOf(object) } : { apiVersion, kind, name: nameOf(object) };
}

/** `default/data`, or the bare name of a cluster-scoped object. */
export function qualifiedName(namespace: string | undefined, name: string): string {
  // It is the key of most lookups. A template would give a rope, which V8 compares slowly.
  return namespace ? [namespace, name].join('/') : name;
}

/** `PersistentVolumeClaim default/data` */
export function describeReference({ kind, namespace, name }: Omit<ObjectReference, 'apiVersion'>): string {
  return `${kind} ${qualifiedName(namespace, name)}`;
}

export function controllerOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

/** Whether text still holds something for envsubst, Flux, Kustomize, SOPS or a template engine to replace. */
export function hasPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && /\$[{(A-Z_]|\{\{|^ENC\[AES256_GCM,/.test(value);
}
