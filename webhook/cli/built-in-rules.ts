import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { escapeOf } from '../report/terminal.ts';
import type { SourceFile } from '../rules/document.ts';
import type { Config, Rule } from '../rules/rulebook.ts';
import { ruleFilesIn } from './rule-files.ts';

interface BuiltIns {
  readonly rules: readonly Rule[];
  readonly drivers: Config['drivers'];
}

/** Most rules have one of a few lists of matches, which are long, so each list is stored once. */
interface Precompiled extends BuiltIns {
  readonly matchLists: readonly Rule['matches'][];
  readonly listOfRule: readonly number[];
}

/** What the build makes of the rule files. Each is a file of its own, so that a check reads no more than it needs. */
const RULES = 'dist/built-in-rules.json';
const EXAMPLES = 'dist/built-in-examples.json';
const SOURCES = 'dist/built-in-sources.txt';

/** The nearest folder with a package.json, from the source as from the bundles. */
export function packageRoot(from: string = import.meta.filename): string {
  const parent = dirname(from);
  return parent === from || existsSync(join(parent, 'package.json')) ? parent : packageRoot(parent);
}

function readSources(root: string): [SourceFile, ...SourceFile[]] {
  const read = (path: string): SourceFile => ({ file: path.slice(root.length + 1), text: readFileSync(path, 'utf8') });
  return [read(join(root, 'data/drivers.yaml')), ...ruleFilesIn(join(root, 'policies')).map(read)];
}

export async function compileBuiltIns(): Promise<BuiltIns> {
  const [driverFile, ...ruleFiles] = readSources(packageRoot());
  const [{ parseRules }, { parseConfig }] = await Promise.all([
    import('../rules/parse-rules.ts'),
    import('../rules/parse-config.ts'),
  ]);
  return { rules: parseRules(ruleFiles), drivers: parseConfig(driverFile).config.drivers };
}

/** Names and texts. Every run reads them, and `ruleFilesIn` would double the time of that. */
function contentsOf(folder: string, contents: string[]): string[] {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) contentsOf(path, contents);
    else contents.push(path.slice(folder.lastIndexOf('/')), readFileSync(path, 'utf8'));
  }
  return contents;
}

const allSourcesIn = (root: string): string =>
  contentsOf(`${root}/policies`, [readFileSync(`${root}/data/drivers.yaml`, 'utf8')]).join('');

/** One character beyond Latin-1 makes V8 hold all of a text in two bytes, and parse it more slowly. */
const toAsciiJson = (value: unknown): string => JSON.stringify(value).replace(/[^ -~]/g, escapeOf);

export async function precompileBuiltIns(): Promise<void> {
  const root = packageRoot();
  const { rules, drivers } = await compileBuiltIns();
  const lists = [...new Set(rules.map(({ matches }) => JSON.stringify(matches)))];
  const precompiled: Precompiled = {
    rules: rules.map((rule) => ({ ...rule, matches: [], spec: { ...rule.spec, examples: undefined } })),
    drivers,
    matchLists: lists.map((list) => JSON.parse(list)),
    listOfRule: rules.map(({ matches }) => lists.indexOf(JSON.stringify(matches))),
  };
  writeFileSync(join(root, RULES), toAsciiJson(precompiled));
  writeFileSync(join(root, EXAMPLES), JSON.stringify(rules.map(({ spec }) => spec.examples)));
  writeFileSync(join(root, SOURCES), allSourcesIn(root));
}

/** The build's result replaces the files only while they are unchanged. */
export async function loadBuiltIns({ withoutExamples = false } = {}): Promise<BuiltIns> {
  const root = packageRoot();
  const read = (file: string): string => readFileSync(join(root, file), 'utf8');
  if (read(SOURCES) !== allSourcesIn(root)) return compileBuiltIns();
  const { rules, drivers, matchLists, listOfRule } = JSON.parse(read(RULES)) as Precompiled;
  const examples = withoutExamples ? undefined : (JSON.parse(read(EXAMPLES)) as Rule['spec']['examples'][]);
  rules.forEach((rule, index) => {
    Object.assign(rule, { matches: matchLists[listOfRule[index] as number] });
    if (examples) Object.assign(rule.spec, { examples: examples[index] ?? undefined });
  });
  return { rules, drivers };
}
