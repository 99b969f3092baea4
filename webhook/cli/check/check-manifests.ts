import { dirname } from 'node:path';
import { type Comparable, introduced } from '../../engine/compare.ts';
import type { Judge } from '../../engine/engine.ts';
import type { Trace } from '../../engine/evaluate/trace.ts';
import type { Finding } from '../../engine/finding.ts';
import { ObjectStore } from '../../engine/snapshot/store.ts';
import type { KubeObject } from '../../kube/object.ts';
import { excerpt, locate } from '../../manifests/locate.ts';
import type { Manifest, ManifestSet, ReadOptions } from '../../manifests/read.ts';
import { assess } from '../../report/assess.ts';
import type { ReportContext } from '../../report/context.ts';
import { idleRulesOf } from '../../report/idle-rules.ts';
import { createReport, type Report, type ReportedFinding } from '../../report/report.ts';
import { sourceOf } from '../../report/source.ts';
import type { Rulebook } from '../../rules/rulebook.ts';
import type { ClusterFacts } from './cluster-facts.ts';

interface Setting {
  readonly store: ObjectStore;
  readonly facts?: ClusterFacts;
  readonly judge?: Judge;
  readonly effectsOf?: (object: KubeObject) => readonly Finding[];
}

/** What the files are judged among. The caller passes a cluster's, whose code a plain check need not load. */
export type Surroundings = (rulebook: Rulebook, set: ManifestSet, trace?: Trace) => Setting;

const alone: Surroundings = (_, { manifests }) => ({ store: new ObjectStore(manifests.map(({ object }) => object)) });

interface CheckOptions {
  readonly surroundings?: Surroundings;
  readonly baseline?: readonly Comparable[];
  readonly allowEmpty?: boolean;
  readonly renderedFrom?: (manifest: Manifest) => string | undefined;
  readonly onProgress?: (done: number, total: number) => void;
  readonly trace?: Trace;
}

export interface Checked {
  readonly report: Report;
  readonly context: Omit<ReportContext, 'failOn'>;
}

export function placeOf(
  manifest: Manifest,
  { pointer, textLine }: Finding,
  renderedFrom?: CheckOptions['renderedFrom'],
): Partial<ReportedFinding> {
  const { file, template, place } = manifest;
  if (place) return place(pointer, textLine);
  const region = locate(manifest, pointer, textLine);
  return { file, ...region, template, renderedFrom: renderedFrom?.(manifest), excerpt: excerpt(manifest, region) };
}

/** What `validate` and the library share: from manifests that are read to the report. */
export function checkManifests(rulebook: Rulebook, set: ManifestSet, options: CheckOptions): Checked {
  const { surroundings = alone, baseline, allowEmpty, renderedFrom, onProgress, trace } = options;
  const { manifests, files, skipped, unrendered } = set;
  const { facts, store, judge, effectsOf } = surroundings(rulebook, set, trace);

  const { parts, context } = assess(rulebook, store, manifests, {
    now: Date.now,
    judge,
    placeOf: (manifest, finding) => placeOf(manifest, finding, renderedFrom),
    effectsOf,
    policies: { redacted: facts?.takenAt !== undefined, namespace: facts?.namespace, trace },
    onProgress,
    trace,
  });
  const findings = baseline
    ? introduced(parts.findings, baseline, (finding) => sourceOf(finding).file)
    : parts.findings;
  const errors = [...set.errors, ...parts.errors];
  if (manifests.length + errors.length === 0 && !allowEmpty) errors.push({ message: nothingFound(set) });
  const changeRules = rulebook.rules.flatMap(({ name, spec, planOnly }) =>
    facts && planOnly ? [{ ...spec, name }] : [],
  );
  const baselined = parts.findings.length - findings.length;
  return {
    report: createReport({
      ...parts,
      notRun: [...idleRulesOf(rulebook, context.checked ?? [], store), ...(parts.notRun ?? [])],
      findings,
      errors,
      baselined,
      files,
      skipped,
      unrendered,
      unchecked: facts?.unchecked,
    }),
    context: {
      ...context,
      rules: [...context.rules, ...changeRules],
      title: 'stowguard validate',
      hasCluster: facts !== undefined,
    },
  };
}

/** A config's patterns start at its own directory. */
export function exclusionsOf({ config, configFile = '.' }: Rulebook): Pick<ReadOptions, 'exclude' | 'excludeBase'> {
  return { exclude: config.exclude, excludeBase: dirname(configFile) };
}

export function nothingFound({ skipped }: ManifestSet): string {
  const reasons = [...new Set(skipped.map(({ reason }) => reason))];
  const advice = reasons.includes('chart template') ? ' To check a chart, use --helm DIR.' : '';
  return `Found no Kubernetes objects${reasons.length > 0 ? ` (skipped: ${reasons.join('; ')})` : ''}.${advice}`;
}
