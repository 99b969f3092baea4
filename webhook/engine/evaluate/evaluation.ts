import type { ClusterState } from '../../kube/cluster-state.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { Operation } from '../../rules/rule.ts';

export interface RequestAttributes {
  readonly operation: Operation;
  readonly subresource?: string;
  readonly oldObject?: KubeObject;
  readonly userInfo?: unknown;
  readonly options?: unknown;
  readonly dryRun?: boolean;
}

/** What every rule is given of one object. */
export interface Evaluation {
  readonly object: KubeObject;
  readonly state: ClusterState;
  readonly request?: RequestAttributes;
  readonly now: () => number;
  readonly withEdits: boolean;
  readonly screenAfter?: number;
}
