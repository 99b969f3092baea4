/** Runs the command line once, and saves V8's code cache for each part of it that has none yet. */
import { existsSync, writeFileSync } from 'node:fs';
import { cacheOf, runBundle } from '../webhook/cli/bundle.ts';

const scripts = runBundle(__dirname, { require, process });
process.on('beforeExit', () => {
  for (const [part, script] of scripts)
    if (!existsSync(cacheOf(part))) writeFileSync(cacheOf(part), script.createCachedData());
  // The examples have findings, so 1 is a good run.
  if (process.exitCode === 1) process.exitCode = 0;
});
