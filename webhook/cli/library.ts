import { useConfiguredKinds } from '../kube/operators/table.ts';
import { readManifests } from '../manifests/read.ts';
import type { Report } from '../report/report.ts';
import { checkManifests, exclusionsOf } from './check/check-manifests.ts';
import { loadRulebook } from './rulebook.ts';

export type { Severity } from '../engine/finding.ts';
export type { ObjectReference } from '../kube/object.ts';
export type {
  Report,
  ReportedError,
  ReportedFinding,
  ReportedRelation,
  ReportedUnknown,
  Summary,
} from '../report/report.ts';

/** The path of a file or directory, or YAML or JSON under a name for the report. */
export type Input = string | { readonly name: string; readonly content: string | Uint8Array };

/** Each is the flag of the same name. */
export interface ValidateOptions {
  readonly namespace?: string;
  readonly policies?: readonly string[];
  /** By default stowguard.yaml in the working directory, if there is one; false for none. */
  readonly config?: string | false;
  readonly kubernetesVersion?: string;
  readonly defaultStorageClass?: string;
  readonly tkgVersion?: string;
  readonly snapshot?: string;
  readonly baseline?: string;
  readonly allowEmpty?: boolean;
}

/**
 * Resolves to what `stowguard validate -o json` prints. Unreadable manifests are in the report's `errors`;
 * an unusable rule, config, snapshot or baseline rejects.
 */
export async function validate(inputs: readonly Input[], options: ValidateOptions = {}): Promise<Report> {
  const { snapshot, baseline, allowEmpty } = options;
  const rulebook = await loadRulebook(options);
  const facts = snapshot === undefined ? undefined : (await import('./stored/snapshot-file.ts')).readSnapshot(snapshot);
  const surroundings = facts && (await import('./check/cluster-change.ts')).amidCluster(facts);
  const known = baseline === undefined ? undefined : (await import('./stored/baseline-file.ts')).readBaseline(baseline);
  // Another call may have loaded its config meanwhile. From here on nothing waits.
  useConfiguredKinds(rulebook.config.kinds);
  const set = readManifests(
    inputs.map((input) =>
      typeof input === 'string' ? { path: input } : { name: input.name, bytes: Buffer.from(input.content) },
    ),
    { namespace: options.namespace ?? facts?.namespace, ...exclusionsOf(rulebook) },
  );
  return checkManifests(rulebook, set, { surroundings, baseline: known, allowEmpty }).report;
}
