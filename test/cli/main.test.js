import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { BIN, directoryWith, environment, ROOT, spawnStowguard, stowguard, stowguardProcess } from '../support/cli.js';
import { findTool, runTool } from '../support/processes.js';
import { deployment } from '../support/storage-objects.js';

const BROKEN = stringify(deployment('web', ['data', 'data']));

describe('usage', () => {
  it('prints the version and the help with status 0', async () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    expect(await stowguard(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
    expect(await stowguard(['validate', '--help'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('--helm'),
    });
  });

  it.each([
    [[], 'Usage: stowguard'],
    [['valdate'], 'Did you mean validate?'],
    [['validate'], 'Name what to check'],
    [['validate', '.', '--fial-on', 'error'], 'Did you mean --fail-on?'],
    [['validate', '.', '-o', 'xml'], 'Allowed choices are text, json'],
    [['validate', '.', '--kubernetes-version', 'latest'], 'Write it like 1.34'],
    [['validate', '.', '--set', 'a=b'], 'need --helm'],
    [['validate', '.', '--context', 'prod'], 'need --cluster'],
    [['validate', '.', '--cluster', '--snapshot', 'x'], 'cannot be used with'],
    [['audit', '-A', '-n', 'x'], 'cannot be used with'],
    [['audit', '-n', ''], 'lower-case letters'],
    [['audit'], 'kubeconfig'],
  ])('refuses %j with status 2', async (args, cause) => {
    expect(await stowguard(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });
});

describe('a process of its own', () => {
  it.each([
    [0, ['--version']],
    [0, ['validate', 'examples/repaired']],
    [1, ['validate', 'examples/broken']],
    [0, ['rules', 'test', 'examples/policies']],
    [0, ['explain', 'duplicate-claim-in-pod']],
    [2, ['valdate']],
    [2, ['validate', 'absent.yaml']],
  ])('ends with status %i for %j, and prints what a run in process prints', async (status, args) => {
    const result = await stowguardProcess(args);
    expect(result.status).toBe(status);
    expect(await stowguard(args)).toEqual(result);
  });
});

describe('a pipe', () => {
  const many = Array.from({ length: 1000 }, (_, n) => JSON.stringify(deployment(`web-${n}`, [`c${n}`, `c${n}`]))).join(
    '\n',
  );

  it('gets all of a large report', async () => {
    const { stdout, json } = await stowguardProcess(['validate', '-', '-o', 'json'], { input: many });
    expect(stdout.length).toBeGreaterThan(500_000);
    expect(json.findings).toHaveLength(1000);
  });

  it('may close early, and the verdict stands', async () => {
    const child = spawnStowguard(['validate', '-', '-o', 'json']);
    child.stdin.end(many);
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [1, null]]);
  });
});

describe('colour', () => {
  async function onTerminal(env) {
    const cwd = directoryWith({ 'web.yaml': BROKEN });
    const options = {
      cwd,
      env: environment({ TERM: 'xterm', NO_COLOR: undefined, NODE: process.execPath, BIN, ...env }),
    };
    const { stdout } = await runTool('script', ['-qc', '"$NODE" "$BIN" validate web.yaml', '/dev/null'], options);
    expect(stdout).toContain('duplicate-claim-in-pod');
    return stdout;
  }

  it.runIf(process.platform === 'linux' && findTool('script'))('is for terminals without NO_COLOR', async () => {
    expect(await onTerminal()).toContain('\x1b[1;31merror');
    expect(await onTerminal({ NO_COLOR: '1' })).not.toContain('\x1b[0m');
    expect(await onTerminal({ TERM: 'dumb' })).not.toContain('\x1b');
  });

  it.runIf(process.platform === 'linux' && findTool('script') && findTool('helm'))(
    'comes with progress while a chart renders',
    async () => {
      const command = '"$NODE" "$BIN" validate --helm examples/gitops/charts/wiki';
      const env = environment({ TERM: 'xterm', NODE: process.execPath, BIN });
      const { stdout } = await runTool('script', ['-qc', command, '/dev/null'], { cwd: ROOT, env });
      expect(stdout).toContain('\r\x1b[KRendering wiki\r\x1b[K');
    },
  );

  it('is not for pipes, and neither is progress', async () => {
    const { stdout, stderr } = await stowguardProcess(['validate', '-'], { input: BROKEN, env: { TERM: 'xterm' } });
    expect(stdout).toContain('error');
    expect(stdout + stderr).not.toContain('\x1b');
  });
});

describe('start-up', () => {
  /** The heavy packages that a run loads, from node_modules or in a part of the bundle. */
  async function packagesLoadedBy(...args) {
    const cwd = directoryWith({
      'web.yaml': BROKEN,
      'spy.cjs': `
        const [fs, vm, parts] = [require('node:fs'), require('node:vm'), []];
        vm.Script = class extends vm.Script {
          constructor(code, options) {
            parts.push(code);
            super(code, options);
          }
        };
        process.on('exit', () => fs.writeFileSync('loaded', [...Object.keys(require.cache), ...parts].join()));`,
    });
    await stowguardProcess(args, { cwd, env: { NODE_OPTIONS: '--require ./spy.cjs' } });
    const loaded = readFileSync(join(cwd, 'loaded'), 'utf8');
    const signs = {
      '@kubernetes/client-node': 'dist/kubernetes-client.cjs',
      zod: '$ZodType',
      re2js: 'RE2JSSyntaxException',
    };
    const heavy = [
      'express',
      '@kubernetes/client-node',
      'zod',
      'yaml',
      'pino',
      'prom-client',
      '@peculiar/x509',
      're2js',
    ];
    return heavy.filter((name) => loaded.includes(`node_modules/${name}/`) || loaded.includes(signs[name] ?? '\0'));
  }

  it('loads no server, cluster client or schema library to validate a file', async () => {
    expect(await packagesLoadedBy('validate', 'web.yaml')).toEqual([]);
  });

  it('loads each when a flag needs it', async () => {
    expect(await packagesLoadedBy('validate', 'web.yaml', '--cluster')).toEqual(['@kubernetes/client-node']);
    expect(await packagesLoadedBy('validate', 'web.yaml', '--write-baseline', 'b.json')).toEqual(['zod']);
  });
});
