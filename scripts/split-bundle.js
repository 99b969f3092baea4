/**
 * Bundles the command line in parts, so that a run reads only the code that it uses. Node's loader of ES modules alone
 * takes longer than judging a small file and keeps no code cache, so each part is a function, which cli/bundle.ts loads.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { build, transform } from 'esbuild';

/** What a plain `validate` needs. Each entry imports it all, which makes it one part instead of dozens. */
const CORE = ['cli/program.ts', 'cli/check/validate.ts', 'report/formats/text.ts'];

const withCore = {
  name: 'with-core',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: resolve(resolveDir, path), namespace: 'entry' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => {
      const imports = CORE.map((file) => `import ${JSON.stringify(resolve('webhook', file))};`);
      return { contents: `${imports.join('')} export * from ${JSON.stringify(path)};`, resolveDir: dirname(path) };
    });
  },
};

/** V8 reads JSON faster than the same data as code. */
const dataAsJson = {
  name: 'data-as-json',
  setup: ({ onLoad }) =>
    onLoad({ filter: /[\\/]data[\\/][\w-]+\.json$/ }, ({ path }) => {
      const json = JSON.stringify(JSON.parse(readFileSync(path, 'utf8')));
      return { contents: `export default /* @__PURE__ */ JSON.parse(${JSON.stringify(json)});`, loader: 'js' };
    }),
};

/** commander starts a process only for a subcommand that is a program of its own, and we have none. */
const noSubprograms = {
  name: 'no-subprograms',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      /[\\/]node_modules[\\/]commander[\\/]/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/** esbuild starts each import and export at the margin, and writes no other form of them. */
function asFunction(module) {
  if (module.includes('__esm(')) throw new Error('A part has a module that starts late, whose exports would be stale.');
  const body = module
    .replace(/^import (\w+), (\{[^}]*\}) from (".+");$/gm, 'import $1 from $3;\nimport $2 from $3;')
    .replace(/^import (\{[^}]*\}|\w+) from (".+");$/gm, (_, names, from) => {
      return `const ${names.replaceAll(' as ', ': ')} = require(${from});`;
    })
    .replace(/^import \* as (\w+) from (".+");$/gm, 'const $1 = require($2);')
    .replace(/^import (".+");$/gm, 'require($1);')
    .replace(/\bimport\(("[^"]+")\)/g, 'Promise.resolve($1).then(require)')
    .replace(/^export (\{[^}]*\});$/m, (_, names) => `return ${names.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')};`);
  return `(function (require, process, __filename) {'use strict';\n${body}})`;
}

/** Text that is all ASCII needs no decoding. esbuild leaves other characters in regular expressions. */
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export async function buildParts({ plugins, ...options }) {
  const { outputFiles } = await build({
    ...options,
    format: 'esm',
    splitting: true,
    write: false,
    plugins: [withCore, dataAsJson, noSubprograms, ...plugins],
  });
  mkdirSync(options.outdir, { recursive: true });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(asFunction(text), { minifyWhitespace: true, lineLimit: 200 });
    writeFileSync(path, code.replace(/[\u0080-\uffff]/g, escaped));
  }
}
