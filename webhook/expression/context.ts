import type { ClusterState } from '../kube/cluster-state.ts';
import type { KubeObject } from '../kube/object.ts';
import type { Budget } from './library/function.ts';

/** What a fact last said, and to which arguments. */
export type Answer = Readonly<Record<'first' | 'second' | 'third' | 'embeddedPod' | 'answer', unknown>>;

/** What an expression can see. */
export interface Context extends Budget {
  /** The judged object, as rules see it. */
  readonly object: unknown;
  readonly state: ClusterState;
  /** What facts get for the judged object where they want a workload, if it is a custom resource with a pod. */
  readonly embeddedPod?: KubeObject;
  /** By fact. It belongs to one judged object and one state. */
  readonly answers?: (Answer | undefined)[];
  /** Undefined for a name that the rule does not bind. */
  get(name: string): unknown;
}

export type Expression = (context: Context) => unknown;

/** An expression failed on the values that it met. */
export class ExpressionError extends Error {
  readonly code: string;
  readonly source: string;

  constructor(code: string, message: string, source: string) {
    super(message);
    this.code = code;
    this.source = source;
  }
}
