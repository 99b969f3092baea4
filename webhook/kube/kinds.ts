import table from '../../data/kinds.json' with { type: 'json' };

/**
 * A kind as rules name it: `Deployment` for a built-in one, `cluster.x-k8s.io/Cluster` for any other.
 * So a custom resource that is spelled like a built-in kind is never taken for it.
 */
export type Kind = string;

/** Where a kind keeps its pod, its replicas and its claims. Places are JSON Pointers. */
export interface WorkloadShape {
  /** The node that holds the pod's `metadata` and `spec`. */
  readonly pod: string;
  readonly replicas?: string;
  /** An upper limit on `replicas`. */
  readonly completions?: string;
  readonly claimTemplates?: string;
  /** A policy like a StatefulSet's, with `whenDeleted` and `whenScaled`. */
  readonly claimRetention?: string;
  readonly firstOrdinal?: string;
  /** A strategy like a Deployment's, which may start a new pod before it stops the old one. */
  readonly strategy?: string;
  /** Absent if its pods run until someone stops them. */
  readonly runs?: 'never' | 'on-each-node' | 'to-completion';
  /** It has a `scale` subresource. */
  readonly scalable?: boolean;
  readonly needsSelector?: boolean;
  /** The API server refuses a change to its pod's volumes. */
  readonly frozenPod?: boolean;
}

interface KindEntry {
  readonly apiVersion: string;
  readonly resource: string;
  readonly scope?: 'Cluster';
  readonly workload?: WorkloadShape;
  /** What the API server fills in, whatever else the object says. */
  readonly defaults?: Readonly<Record<string, unknown>>;
}

/** Where a cluster serves a kind. */
export type Resource = Readonly<{ group: string; version: string; resource: string; namespaced: boolean }>;

const ENTRIES = Object.entries(table.kinds) as [Kind, KindEntry][];

export const BUILT_IN_KINDS: ReadonlyMap<Kind, Resource & KindEntry & { readonly kind: Kind }> = new Map(
  ENTRIES.filter(([kind]) => !kind.includes('/')).map(([kind, entry]) => {
    const { apiVersion, scope } = entry;
    return [
      kind,
      { kind, ...entry, group: groupOf(apiVersion), version: apiVersion.replace(/.*\//, ''), namespaced: !scope },
    ];
  }),
);

export const WORKLOAD_SHAPES: ReadonlyMap<Kind, WorkloadShape> = new Map(
  ENTRIES.flatMap(([kind, { workload }]) => (workload ? [[kind, workload]] : [])),
);

export const CLUSTER_KINDS: ReadonlySet<Kind> = new Set(ENTRIES.flatMap(([kind, { scope }]) => (scope ? kind : [])));

export function isWorkloadKind(kind: Kind): boolean {
  return WORKLOAD_SHAPES.has(kind);
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

export function kindOf({ apiVersion, kind }: { readonly apiVersion: string; readonly kind: string }): Kind {
  const builtIn = BUILT_IN_KINDS.get(kind);
  if (builtIn?.apiVersion === apiVersion) return kind;
  const group = groupOf(apiVersion);
  // Workloads were served from `extensions` until 1.16, and old manifests still say so.
  return builtIn && (builtIn.group === group || group === 'extensions') ? kind : `${group}/${kind}`;
}

const WORKLOAD_KINDS: readonly Kind[] = [...WORKLOAD_SHAPES.keys()];
export const CLAIM_TEMPLATE_KINDS: readonly Kind[] = WORKLOAD_KINDS.filter(
  (kind) => WORKLOAD_SHAPES.get(kind)?.claimTemplates,
);
const CLAIM_KINDS: readonly Kind[] = ['PersistentVolumeClaim', ...WORKLOAD_KINDS];

/** The real kinds behind a name in a rule, where `Workload` and `Claim` each stand for several. */
export function expandKind(name: string): readonly Kind[] {
  return name === 'Workload' ? WORKLOAD_KINDS : name === 'Claim' ? CLAIM_KINDS : [name];
}
