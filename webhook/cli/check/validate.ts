import { type ManifestSet, readManifests } from '../../manifests/read.ts';
import { count, printable } from '../../report/terminal.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import type { ReportFlags, RuleFlags } from '../flags.ts';
import { printFailure, printReport } from '../output/print-report.ts';
import { createProgress, type Progress } from '../output/progress.ts';
import { requireRule, traceOf } from '../output/trace.ts';
import { loadRulebook } from '../rulebook.ts';
import { type Checked, checkManifests, exclusionsOf } from './check-manifests.ts';
import { checkSourceFlags, openSource, type SourceFlags } from './cluster-source.ts';
import { checkInputFlags, gatherInputs, type InputFlags, pathsOf, usesGitops } from './inputs.ts';

interface ValidateFlags extends InputFlags, RuleFlags, SourceFlags, ReportFlags {
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly allowEmpty?: boolean;
  readonly trace?: string;
}

export async function validate(given: string[], flags: ValidateFlags): Promise<ExitCode> {
  const paths = pathsOf(given, flags);
  checkInputFlags(paths, flags);
  checkSourceFlags(flags);
  const progress = createProgress();
  let checked: Checked;
  try {
    checked = await check(paths, flags, progress).finally(progress.clear);
  } catch (error) {
    return printFailure(error, 'stowguard validate', flags);
  }
  const { report, context } = checked;
  // A baseline of an incomplete check would drop the entries of the files that were not read.
  if (flags.writeBaseline === undefined || report.errors.length > 0) return printReport(report, context, flags);
  (await import('../stored/baseline-file.ts')).writeBaseline(flags.writeBaseline, report.findings);
  process.stderr.write(`Wrote ${count(report.findings.length, 'finding')} to ${printable(flags.writeBaseline)}.\n`);
  return EXIT.passed;
}

async function check(paths: string[], flags: ValidateFlags, progress: Progress): Promise<Checked> {
  const rulebook = await loadRulebook({ ...flags, withoutExamples: true });
  if (flags.trace !== undefined) requireRule(flags.trace, rulebook.all, rulebook.policySet);
  const baseline =
    flags.baseline === undefined
      ? undefined
      : (await import('../stored/baseline-file.ts')).readBaseline(flags.baseline);
  const { saved, client, namespace } = await openSource(flags);
  const { kubernetesVersion } = rulebook.config.cluster;
  const gitops = usesGitops(flags, rulebook) ? await import('../gitops/rendered.ts') : undefined;
  if (gitops) progress.say('Rendering');
  const rendered = await gitops?.renderClusters(paths, { ...flags, namespace, progress }, rulebook);
  const { inputs, renderedFrom } = await gatherInputs(
    rendered ? [] : paths,
    rendered ? {} : { ...flags, namespace, kubernetesVersion, progress },
  );
  const set =
    rendered?.clusters[0]?.after ??
    readManifests(inputs, {
      namespace,
      ...exclusionsOf(rulebook),
      onProgress: progress.stage('Reading', 'file'),
    });
  const home = set.manifests.find(({ object }) => object.metadata.namespace)?.object.metadata.namespace;
  if (client) progress.say('Reading the cluster');
  const facts = client
    ? await (await import('./read-facts.ts')).readWidestFacts(client, rulebook, home ?? client.namespace)
    : saved;
  const surroundings = facts && (await import('./cluster-change.ts')).amidCluster(facts);
  const trace = flags.trace === undefined ? undefined : traceOf(flags.trace);
  if (trace) progress.clear();
  const onProgress = trace ? undefined : progress.stage('Checking', 'object');
  const checkSet = (one: ManifestSet, allowEmpty = flags.allowEmpty): Checked =>
    checkManifests(rulebook, one, { surroundings, baseline, allowEmpty, renderedFrom, onProgress, trace });
  return rendered ? rendered.check(({ after }) => checkSet(after, true)) : checkSet(set);
}
