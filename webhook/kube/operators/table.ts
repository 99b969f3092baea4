/** What is known of operators' kinds: data/operators.json, and the `kinds` of the config. See docs/operators.md. */
import builtIn from '../../../data/operators.json' with { type: 'json' };
import { expandKind, type Kind, kindOf, type WorkloadShape } from '../kinds.ts';
import { getOrCreate } from '../memo.ts';

/** By pointer: `true` for a field that is set, or the values that it may have. */
export type Tests = Readonly<Record<string, true | readonly (string | number | boolean)[]>>;

/** Holds if every test of `when` passes, and none of `unless`. */
export interface Condition {
  readonly when?: Tests;
  readonly unless?: Tests;
}

/**
 * One place where a resource asks for claims. A pointer that does not start with `/` is relative to `at`, and each `*`
 * in one stands for the list item that the same `*` of `at` chose.
 */
export interface StorageBlock extends Condition {
  readonly at: string;
  /** A claim with `metadata` and `spec`. */
  readonly template?: string;
  readonly spec?: string;
  /** These four override the template. */
  readonly size?: string;
  readonly class?: string;
  readonly selector?: string;
  readonly matchLabels?: string;
  readonly emptyClassIsDefault?: boolean;
  /** Marks a class that the operator prefers to the cluster's default. */
  readonly defaultClassAnnotation?: string;
  readonly defaults?: { readonly accessModes?: readonly string[]; readonly size?: string };
  /** The operator fills in the modes and the size from objects that are not read. */
  readonly completedByOperator?: boolean;
  readonly replicas?: string;
  /** A second factor, such as shards or disks for each server. */
  readonly copies?: string;
  readonly firstOrdinal?: number | string;
  /** Ordinals may have gaps, or start anywhere. */
  readonly anyOrdinal?: boolean | Condition;
  /** Name patterns. Of a list, the first counts whose fields are all set. */
  readonly volume?: string | readonly string[];
  readonly claimName?: string | readonly string[];
  /** Its claims are not meant to outlast a pod or a run. */
  readonly ephemeral?: boolean;
  readonly resizes?: boolean | Condition;
  readonly refusesShrinking?: boolean | Condition;
  readonly deletedWithResource?: boolean | Condition;
  readonly deletedOnScaleDown?: boolean | Condition;
  /** The replicas that stay have the data of one that goes. */
  readonly replicated?: boolean;
}

/** An update that starts a new pod before it stops an old one. */
export interface RolloutShape extends Condition {
  /** The map with `maxSurge` and `maxUnavailable`. Without one, every old pod stays until the new ones are ready. */
  readonly budget?: string;
}

export interface OperatorWorkload extends Pick<WorkloadShape, 'pod' | 'replicas' | 'runs' | 'scalable'> {
  readonly rollouts?: readonly RolloutShape[];
}

export interface OperatorEntry {
  /** The plural, for the chart. */
  readonly resource?: string;
  readonly sources?: readonly string[];
  /** Only for a kind that holds a whole pod template. */
  readonly workload?: OperatorWorkload;
  /** What all of its blocks share. */
  readonly common?: Omit<StorageBlock, 'at'>;
  readonly storage?: readonly StorageBlock[];
}

export type OperatorTable = Readonly<Record<Kind, OperatorEntry>>;

export const BUILT_IN_OPERATORS = builtIn.kinds as unknown as OperatorTable;

/** In a rule's `match`, this stands for every kind of the table. */
export const OPERATOR_RESOURCE = 'OperatorResource';

let configured = '{}';
let entries = new Map(Object.entries(BUILT_IN_OPERATORS));
const members = new Map<string, readonly Kind[]>();

/**
 * Adds the config's kinds, in place of those of an earlier config. The table belongs to the process, because objects
 * are read, indexed and remembered by code that has no config at hand.
 */
export function useConfiguredKinds(kinds: OperatorTable): void {
  if (JSON.stringify(kinds) === configured) return;
  configured = JSON.stringify(kinds);
  entries = new Map(Object.entries({ ...BUILT_IN_OPERATORS, ...kinds }));
  members.clear();
}

export function operatorEntry(kind: Kind): OperatorEntry | undefined {
  return entries.get(kind);
}

export function operatorOf(object: { readonly apiVersion: string; readonly kind: string }): OperatorEntry | undefined {
  return entries.get(kindOf(object));
}

export function blocksOf({ common, storage = [] }: OperatorEntry): StorageBlock[] {
  return storage.map((block) => ({ ...common, ...block }));
}

/** As `expandKind`, with the kinds of operators. It gives the same array until the table changes. */
export function membersOf(name: string): readonly Kind[] {
  return getOrCreate(members, name, listMembers);
}

function listMembers(name: string): readonly Kind[] {
  if (name === OPERATOR_RESOURCE) return [...entries.keys()];
  const joining = [...entries].filter(([, { workload }]) => name === 'Claim' || (name === 'Workload' && workload));
  return [...expandKind(name), ...joining.map(([kind]) => kind)];
}
