import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildParts } from './split-bundle.js';
import { stableYamlState } from './stable-yaml-state.js';

// These are large and only some commands load them, so they stay in node_modules.
const external = ['@peculiar/x509', 'express', 'pino', 'prom-client', 'reflect-metadata', 'yaml', 'zod'];

// The Kubernetes client gets a bundle of its own, which leaves out its generated API classes. Users need no more of it,
// so it is a devDependency: it would double the files that they install.
const CLIENT = '@kubernetes/client-node/dist/config.js';
const clientApart = {
  name: 'client-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^@kubernetes\/client-node\// }, () => ({ path: './kubernetes-client.cjs', external: true })),
};

const common = { bundle: true, platform: 'node', target: 'node20.19', outdir: 'dist', external };

const define = { 'import.meta.filename': '__filename' };

const commonJs = {
  ...common,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define,
  banner: { js: "'use strict';" },
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  lineLimit: 200,
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...commonJs,
    entryPoints: {
      stowguard: 'webhook/cli/launch.ts',
      precompile: 'scripts/precompile.ts',
      'large-reviews': 'webhook/server/large-reviews/thread.ts',
      'warm-up': 'scripts/warm-up.ts',
    },
    plugins: [stableYamlState, clientApart],
  }),
  buildParts({
    ...common,
    outdir: 'dist/cli',
    entryPoints: { main: 'webhook/cli/main.ts', re2js: 're2js', 'jsonpath-plus': 'jsonpath-plus' },
    // These two read a user's config and rules, and load several times faster from a code cache.
    external: external.filter((name) => name !== 'yaml' && name !== 'zod'),
    define,
    plugins: [stableYamlState, clientApart],
  }),
  build({
    entryPoints: ['main.ts', 'style.css'].map((name) => `webhook/report/html/browser/${name}`),
    bundle: true,
    minify: true,
    outdir: 'dist/page',
  }),
  // The client's URL polyfill is never used, and makes Node 22 warn about punycode.
  build({ ...commonJs, entryPoints: { 'kubernetes-client': CLIENT }, alias: { 'whatwg-url': 'node:url' } }),
  build({
    ...common,
    entryPoints: { library: 'webhook/cli/library.ts' },
    format: 'esm',
    splitting: true,
    plugins: [stableYamlState],
    // Some of the bundled packages are CommonJS and require Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }),
]);

const run = (script, args = [], input = '') =>
  execFileSync(process.execPath, [`dist/${script}.cjs`, ...args], { input, stdio: ['pipe', 'ignore', 'inherit'] });
run('precompile');
// A part's cache holds what the first run that loads it uses. The pod adds a claim that is not among the files.
const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'elsewhere' } }];
const containers = [{ name: 'web', image: 'nginx', volumeMounts: [{ name: 'data', mountPath: '/data' }] }];
const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' }, spec: { containers, volumes } };
run('warm-up', ['validate', 'examples/broken', '-'], JSON.stringify(pod));
run('warm-up', [
  'validate',
  'examples/broken',
  '--policies=examples/policies',
  '--config=scripts/warm-up.yaml',
  '-o',
  'json',
]);
run('warm-up', ['plan', 'examples/plan/after', '--before', 'examples/plan/before']);
for (const script of ['precompile', 'warm-up']) rmSync(`dist/${script}.cjs`);
