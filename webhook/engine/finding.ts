import type { ObjectReference } from '../kube/object.ts';

export type Severity = 'error' | 'warning' | 'info';

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

/** One step of a JSON Patch (RFC 6902). A list of them applies in order. */
export type Edit =
  | { readonly op: 'add' | 'replace'; readonly path: string; readonly value: unknown }
  | { readonly op: 'remove'; readonly path: string };

/** Another object that a finding is about. */
export interface Related {
  /** `workload`, `claim`, `volume`, `class`, or a word of the rule's own. */
  readonly role: string;
  /** It need not exist. The version of a custom resource that was not found is not known. */
  readonly object: Omit<ObjectReference, 'apiVersion'> & { readonly apiVersion?: string };
  /** Set if this is not `object` itself, but its claim template of that name. */
  readonly template?: string;
  /** That template's place in `object`. */
  readonly pointer?: string;
  /** The fault is in the link to this object. */
  readonly broken?: boolean;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly remedy: string;
  readonly object: ObjectReference;
  /** The offending node. It may be one that only a server default supplied. */
  readonly pointer: string;
  /** When that node is a text of several lines: the offending one, from 1. */
  readonly textLine?: number;
  /** Tells this fault from others of the rule on the object, however lines and list items move. */
  readonly identity: string;
  /** Absent when there is none. */
  readonly related?: readonly Related[];
  /** What the webhook needs to know to judge one step of a change. Without it, an error denies. */
  readonly restsOn?: 'object' | 'immutable' | 'mutable';
  /** What must still happen to the other objects. */
  readonly until?: string;
}

/** A check that could not be decided. */
export interface UnknownCheck {
  readonly rule: string;
  readonly object: ObjectReference;
  /** What was missing, such as `PersistentVolumeClaim default/data`. */
  readonly needs: string;
  readonly settledBy: 'cluster' | 'rendering' | 'nothing';
}

/** A rule that threw or ran out of time. It never denies, and never passes silently. */
export interface RuleFailure {
  readonly rule: string;
  readonly object: ObjectReference;
  readonly message: string;
}

export interface WaivedFinding extends Finding {
  readonly reason: string;
}

export interface Result {
  readonly findings: readonly Finding[];
  readonly waived: readonly WaivedFinding[];
  readonly unknown: readonly UnknownCheck[];
  readonly failures: readonly RuleFailure[];
}

export const NO_RESULT: Result = { findings: [], waived: [], unknown: [], failures: [] };
