import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { claim, deployment, storageClass } from '../test/support/storage-objects.js';
import { BIN, interleaved, medianOf, report, run, scratchDirectory, tool } from './measure.js';
import { yamlOf } from './objects.js';

const NAMES = Array.from({ length: 100 }, (_, index) => `app${index}`);

function kustomization(name, path) {
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace: 'flux-system' },
    spec: { path, prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' } },
  };
}

/** Ten applications share each namespace. */
function filesOf(name, claimName = `${name}-data`) {
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { ports: [{ port: 80 }] } };
  const resources = ['claim.yaml', 'deployment.yaml', 'service.yaml'];
  return {
    [`apps/${name}/kustomization.yaml`]: [{ namespace: `team${name.at(-1)}`, resources }],
    [`apps/${name}/claim.yaml`]: [claim(claimName, { storageClassName: 'block' })],
    [`apps/${name}/deployment.yaml`]: [deployment(name, [claimName])],
    [`apps/${name}/service.yaml`]: [service],
    [`clusters/prod/${name}.yaml`]: [kustomization(name, `./apps/${name}`)],
  };
}

export async function gitops() {
  const top = scratchDirectory();
  function write(files) {
    for (const [name, documents] of Object.entries(files)) {
      mkdirSync(dirname(join(top, name)), { recursive: true });
      writeFileSync(join(top, name), yamlOf(documents));
    }
  }
  const git = (...args) =>
    execFileSync('git', ['-C', top, '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args]);
  write({
    'clusters/prod/flux-system.yaml': [kustomization('flux-system', './clusters/prod')],
    'clusters/prod/class.yaml': [storageClass('block')],
  });
  for (const name of NAMES) write(filesOf(name));
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--no-gpg-sign', '--message=Start');
  write(filesOf('app42', 'app42-files'));

  const kustomize = tool('kustomize');
  const stowguard = ['env', `PATH=${dirname(kustomize)}:${process.env.PATH}`, process.execPath, BIN];
  const validate = [...stowguard, 'validate', '--gitops', '-o', 'json', top];
  const [serial, plans, checks, pinned] = await interleaved(5, [
    () => run('sh', '-ec', 'for app in "$1"/apps/*; do "$0" build "$app"; done', kustomize, top),
    () => run(...stowguard, 'plan', '--gitops', '--base', 'HEAD', '-o', 'json', top),
    () => run(...validate),
    () => run('taskset', '--cpu-list', '0', ...validate),
  ]);
  assert.equal(serial[0].status, 0);
  const rows = JSON.parse(plans[0].stdout).volumes.map(({ action, claim }) => `${action} ${claim.name}`);
  assert.deepEqual(rows, ['destroy app42-data', 'create app42-files']);
  assert.equal(JSON.parse(checks[0].stdout).summary.claims, NAMES.length);
  assert.equal(pinned[0].stdout, checks[0].stdout);

  const [builds, plan, check, alone] = [serial, plans, checks, pinned].map((all) => medianOf(all, 'milliseconds'));
  const against = (time, other) => `${time.toFixed(0)} ms against ${other.toFixed(0)} ms`;
  const ofPlan = `${against(plan, builds)} for ${NAMES.length} serial builds`;
  report('plan --gitops, share of the serial builds', plan / builds, { atMost: 1 / 3 }, ofPlan);
  const ofCheck = `${against(check, alone)}, on ${availableParallelism()} cores and on one`;
  report('validate --gitops, share of its time on one core', check / alone, { atMost: 0.75 }, ofCheck);
}
