/** Loads the parts of the bundled command line. scripts/split-bundle.js says how they are made. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** The source asks for these by name, when it first needs them. Each is a part too. */
const LATE_PACKAGES: readonly string[] = ['re2js', 'jsonpath-plus'];

export const cacheOf = (part: string): string => `${part}.cache`;

interface Host {
  readonly require: NodeJS.Require;
  readonly process: NodeJS.Process;
}

type Part = (require: (name: string) => unknown, process: NodeJS.Process, filename: string) => unknown;

/**
 * Runs the command line, and gives the parts that it loads, by file. With V8's code cache from the build, a small run
 * compiles almost nothing; V8 ignores one that another version of Node made.
 */
export function runBundle(dist: string, host: Host): ReadonlyMap<string, Script> {
  const scripts = new Map<string, Script>();
  const loaded = new Map<string, unknown>([
    ['node:process', host.process],
    ['process', host.process],
    ['node:module', { createRequire: () => Object.assign(load, { resolve: host.require.resolve }) }],
  ]);

  function runPart(name: string): unknown {
    const filename = join(dist, 'cli', name);
    const cachedData = existsSync(cacheOf(filename)) ? readFileSync(cacheOf(filename)) : undefined;
    const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
    scripts.set(filename, script);
    return (script.runInThisContext() as Part)(load, host.process, filename);
  }

  function load(name: string): unknown {
    if (LATE_PACKAGES.includes(name)) return load(`./${name}.js`);
    if (!loaded.has(name)) loaded.set(name, /^\.\/.*\.js$/.test(name) ? runPart(name) : host.require(name));
    return loaded.get(name);
  }

  load('./main.js');
  return scripts;
}
