import { ObjectStore } from '../../engine/snapshot/store.ts';
import { groupBy } from '../../kube/memo.ts';
import { describeReference } from '../../kube/object.ts';
import { Declined } from '../../manifests/fix/declined.ts';
import { unifiedDiff } from '../../manifests/fix/diff.ts';
import { draftFixes, type FixedDraft, withdrawn } from '../../manifests/fix/fix.ts';
import { prepareRewrite, saveRewrite } from '../../manifests/fix/rewrite.ts';
import { createOverlayFinder } from '../../manifests/kustomize/overlays.ts';
import { readManifests } from '../../manifests/read.ts';
import type { Source } from '../../manifests/source.ts';
import { diffAsText, fixesAsText } from '../../report/commands/fixes.ts';
import type { Report } from '../../report/report.ts';
import { type ExitCode, exitCodeOf, UsageError } from '../exit.ts';
import type { FailOnFlags, NamespaceFlags, RuleFlags } from '../flags.ts';
import { styleFor, writeOutput } from '../output/write.ts';
import { loadRulebook } from '../rulebook.ts';
import { readSnapshot } from '../stored/snapshot-file.ts';
import { checkManifests, exclusionsOf } from './check-manifests.ts';
import { amidCluster } from './cluster-change.ts';
import { storeWith } from './cluster-facts.ts';
import { mapUninterrupted } from './uninterrupted.ts';

interface FixFlags extends RuleFlags, NamespaceFlags, FailOnFlags {
  readonly dryRun?: boolean;
  readonly rule?: string[];
  readonly snapshot?: string;
}

/** The exit status is what `validate` would give after the fixes. */
export async function fix(paths: string[], flags: FixFlags): Promise<ExitCode> {
  if (paths.includes('-')) throw new UsageError('fix edits files in place, so it cannot read standard input.');
  const rulebook = await loadRulebook(flags);
  const unknown = flags.rule?.find((name) => !rulebook.rules.some((rule) => rule.name === name && rule.spec.fix));
  if (unknown) throw new UsageError(`No rule named "${unknown}" is switched on and has a fix.`);
  const facts = flags.snapshot === undefined ? undefined : readSnapshot(flags.snapshot);
  const namespace = flags.namespace ?? facts?.namespace;
  const set = readManifests(
    paths.map((path) => ({ path })),
    { namespace, ...exclusionsOf(rulebook) },
  );

  const planned = draftFixes(set.manifests, {
    snapshotOf: (objects) => (facts ? storeWith(facts, objects) : new ObjectStore(objects)),
    rulebook,
    now: Date.now,
    overlaysOn: createOverlayFinder(paths, set.manifests),
    only: (rule) => flags.rule?.includes(rule.name) ?? true,
  });
  const files = groupBy(planned, ({ manifest }) => [manifest.source]);
  const settled = await mapUninterrupted(files, ([source, ofFile]) => settle(source, ofFile, namespace, flags.dryRun));
  const drafts = settled.flat();

  const manifests = drafts.map(({ manifest, object }) => ({ ...manifest, object }));
  const checked = checkManifests(rulebook, { ...set, manifests }, { surroundings: facts && amidCluster(facts) }).report;
  const report = { ...checked, errors: [...checked.errors, ...brokenFixes(drafts)] };
  // With --dry-run, standard output holds the diff alone, so that it can be piped.
  const stream = flags.dryRun ? process.stderr : process.stdout;
  stream.write(fixesAsText(drafts, report, flags.dryRun ?? false, styleFor(stream)));
  return exitCodeOf(report, flags.failOn);
}

/** Saves one file's fixes, or prints them. If the file cannot be changed, all of them are declined. */
function settle(source: Source, drafts: FixedDraft[], namespace?: string, dryRun?: boolean): FixedDraft[] {
  const file = drafts.find(({ splice }) => splice)?.manifest.file;
  if (file === undefined) return drafts;
  try {
    const rewrite = prepareRewrite(file, source, drafts, namespace);
    if (dryRun) writeOutput((style) => diffAsText(unifiedDiff(file, source, rewrite.splices), style));
    else saveRewrite(rewrite);
    return drafts;
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    return drafts.map((draft) => withdrawn(draft, error.message));
  }
}

function brokenFixes(drafts: readonly FixedDraft[]): Report['errors'] {
  return drafts.flatMap(({ manifest: { file }, failures }) =>
    failures.map(({ rule, object, message }) => ({
      file,
      message: `Rule ${rule} cannot fix ${describeReference(object)}: ${message}`,
    })),
  );
}
