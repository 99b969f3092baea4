import { createEngine, type Judge, stateOf } from '../engine/engine.ts';
import type { Trace } from '../engine/evaluate/trace.ts';
import type { Finding, Result } from '../engine/finding.ts';
import type { Snapshot } from '../engine/snapshot/snapshot.ts';
import { isJudgedThroughParent } from '../engine/snapshot/snapshot.ts';
import { claimSitesOf } from '../kube/binding/claim-sites.ts';
import type { ClusterState } from '../kube/cluster-state.ts';
import { kindOf } from '../kube/kinds.ts';
import { groupBy } from '../kube/memo.ts';
import { compareText } from '../kube/names.ts';
import { describeReference, type KubeObject, type ObjectReference, ORIGIN, referenceTo } from '../kube/object.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import { chainOf } from './chain/chain.ts';
import type { CheckedObject, ReportContext } from './context.ts';
import { createPolicyAssessor, type PolicyOptions } from './policies.ts';
import { createRelationPlacer } from './related.ts';
import { oncePerController, oncePerOperator, oncePerTemplate } from './repeats.ts';
import type { ReportedError, ReportedFinding, ReportedUnknown, ReportedWaiver, ReportParts } from './report.ts';
import { count } from './terminal.ts';

/** So many objects and their facts stay in a processor's cache while rule after rule reads them. */
const JUDGED_TOGETHER = 128;

interface Subject {
  readonly object: KubeObject;
  readonly file?: string;
}

interface AssessOptions<S extends Subject> {
  readonly now: () => number;
  /** By default every rule but the guards. */
  readonly judge?: Judge;
  readonly placeOf?: (subject: S, finding: Finding) => Partial<ReportedFinding>;
  /** Findings on other objects that the subject causes. They are shown at its name. */
  readonly effectsOf?: (object: KubeObject) => readonly Finding[];
  readonly onProgress?: (done: number, total: number) => void;
  readonly trace?: Trace;
  /** In a plan: the state before the change. */
  readonly earlier?: ClusterState;
  readonly policies?: PolicyOptions;
}

interface Assessment {
  readonly parts: Required<Pick<ReportParts, 'findings' | 'waived' | 'unknown' | 'errors' | 'objects' | 'claims'>> &
    Pick<ReportParts, 'notRun' | 'policyWarnings'>;
  readonly context: Pick<ReportContext, 'rules' | 'checked' | 'chainOf'>;
}

/** Judges each subject, and puts the results in an order that does not depend on that of the subjects. */
export function assess<S extends Subject>(
  rulebook: Rulebook,
  snapshot: Snapshot,
  subjects: readonly S[],
  options: AssessOptions<S>,
): Assessment {
  const {
    placeOf,
    effectsOf,
    onProgress,
    trace,
    earlier,
    judge = createEngine(rulebook, snapshot, options).judgeTogether,
  } = options;
  const objects = new Map<ReportedFinding, KubeObject>();
  const waivers = new Map<ReportedWaiver, KubeObject>();
  const unknown: ReportedUnknown[] = [];
  const failures: Failure[] = [];
  const checked: CheckedObject[] = [];
  let claims = 0;
  const relationsOf = createRelationPlacer(subjects, placeOf);
  const { policySet } = rulebook;
  const policies = policySet && createPolicyAssessor(rulebook, policySet, snapshot, options.now, options.policies);

  /** A subject has no result if it is judged through its parent. */
  function assessOne(subject: S, result: Result | undefined): void {
    const { object, file } = subject;
    const reported = (finding: Finding, at = finding): ReportedFinding => {
      const { rule, severity, message, remedy, object, pointer, identity } = finding;
      const related = relationsOf(finding, subject.object);
      const place = placeOf?.(subject, at);
      return { rule, severity, message, remedy, object, pointer, ...place, identity, ...(related && { related }) };
    };
    const record = (told: Result): void => {
      for (const finding of told.findings) objects.set(reported(finding), object);
      for (const finding of told.waived) waivers.set({ ...reported(finding), reason: finding.reason }, object);
      for (const check of told.unknown) unknown.push({ ...check, file });
      for (const failure of told.failures) failures.push({ ...failure, file });
    };
    if (policies) record(policies.judge(object));
    if (!result) {
      trace?.onStep(object, 'skipped: its workload is checked instead', 0);
      return;
    }
    record(result);
    for (const finding of effectsOf?.(object) ?? []) {
      const { namespace, name } = finding.object;
      const affected = snapshot.get(kindOf(finding.object), namespace, name) ?? object;
      objects.set(reported(finding, { ...finding, pointer: '/metadata/name' }), affected);
    }
    if (!object[ORIGIN]?.partial) claims += claimSitesOf(object).length;
    checked.push({ object: referenceTo(object), file });
  }

  // A trace tells of one object at a time.
  const size = trace ? 1 : JUDGED_TOGETHER;
  for (let done = 0; done < subjects.length; done += size) {
    onProgress?.(done, subjects.length);
    const batch = subjects.slice(done, done + size);
    const results = judge(
      batch.map(({ object }) => object).filter((object) => !isJudgedThroughParent(snapshot, object)),
    );
    for (const subject of batch) assessOne(subject, results.get(subject.object));
  }

  const state = stateOf(rulebook, snapshot);
  const distinct = oncePerOperator(snapshot, oncePerTemplate(snapshot, [...objects]), [...waivers]);
  return {
    parts: {
      findings: oncePerController(distinct.sort(([a], [b]) => compare(a, b))),
      waived: [...waivers.keys()].sort(compare),
      unknown: unknown.sort(compare),
      errors: brokenRules(rulebook, failures.sort(compare)),
      objects: checked.length,
      claims,
      notRun: policies?.idle(),
      policyWarnings: policySet?.doubts,
    },
    context: {
      rules: [
        ...rulebook.rules.filter(({ guard }) => !guard).map(({ name, spec }) => ({ ...spec, name })),
        ...(policies?.help ?? []),
      ],
      checked,
      chainOf(finding) {
        const object = objects.get(finding);
        return object && chainOf({ state, earlier, subject: object }, finding);
      },
    },
  };
}

type Failure = Pick<ReportedFinding, 'rule' | 'object' | 'message' | 'file'>;

/** One error for each rule, however many objects it failed on. */
export function brokenRules({ rules, policySet }: Rulebook, failures: readonly Failure[]): ReportedError[] {
  return [...groupBy(failures, ({ rule }) => [rule])].map(([rule, all]) => {
    const [{ object, file, message }] = all as [Failure];
    const others = all.length > 1 ? ` and ${count(all.length - 1, 'more object')}` : '';
    return {
      file: [...rules, ...(policySet?.policies ?? [])].find(({ name }) => name === rule)?.file,
      rule,
      message: `Rule ${rule} failed on ${describeReference(object)}${file ? ` (${file})` : ''}${others}: ${message}`,
    };
  });
}

type Sortable = Partial<ReportedFinding & ReportedUnknown> & { readonly object: ObjectReference };

function compare(a: Sortable, b: Sortable): number {
  const by = (field: 'file' | 'pointer' | 'rule' | 'message' | 'needs'): number =>
    compareText(a[field] ?? '', b[field] ?? '');
  return (
    by('file') ||
    (a.line ?? 0) - (b.line ?? 0) ||
    (a.column ?? 0) - (b.column ?? 0) ||
    compareText(a.object.namespace ?? '', b.object.namespace ?? '') ||
    compareText(a.object.kind, b.object.kind) ||
    compareText(a.object.name, b.object.name) ||
    by('pointer') ||
    by('rule') ||
    by('message') ||
    by('needs')
  );
}
