/**
 * Runs the bundled command line inside the test's process, which saves starting Node and loading its libraries. Each run
 * evaluates the bundle anew, with a `process` of its own, so that nothing of ours carries over from one to the next.
 */
import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { runBundle } from '../../webhook/cli/bundle.ts';

// Under the tests' own limit, so that a command that never ends holds up no other test.
const TIMEOUT = 110_000;

let previous = Promise.resolve();

/** Every way out of the command line sets the exit status, as its last act. */
function processWith(argv, streams, onExit) {
  const events = new EventEmitter();
  const own = { argv, execArgv: [], ...streams, exit: onExit };
  for (const method of ['on', 'once', 'off']) own[method] = events[method].bind(events);
  return Object.setPrototypeOf(Object.defineProperty(own, 'exitCode', { set: onExit }), process);
}

function enter({ cwd, env }) {
  const left = { cwd: process.cwd(), env: { ...process.env } };
  process.chdir(cwd);
  for (const name of Object.keys({ ...left.env, ...env })) {
    if (env[name] === undefined) delete process.env[name];
    else if (env[name] !== left.env[name]) process.env[name] = env[name];
  }
  return left;
}

async function run(bin, args, { input, ...surroundings }) {
  const streams = { stdin: new PassThrough().end(input), stdout: new PassThrough(), stderr: new PassThrough() };
  const printed = Promise.all([text(streams.stdout), text(streams.stderr)]);
  const left = enter(surroundings);
  let timer;
  const status = await new Promise((onExit, reject) => {
    timer = setTimeout(() => reject(new Error(`stowguard ${args.join(' ')} did not end`)), TIMEOUT);
    const own = processWith([process.execPath, bin, ...args], streams, onExit);
    runBundle(dirname(bin), { require: createRequire(bin), process: own });
  }).finally(() => {
    clearTimeout(timer);
    enter(left);
  });
  streams.stdout.end();
  streams.stderr.end();
  const [stdout, stderr] = await printed;
  return { status, stdout, stderr };
}

/** Resolves to `{ status, stdout, stderr }`. Runs take turns, since there is one working directory and one environment. */
export function runInProcess(bin, args, options) {
  const result = previous.then(() => run(bin, args, options));
  previous = result.catch(() => {});
  return result;
}
