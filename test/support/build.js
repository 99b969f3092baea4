import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = ['webhook', 'certs', 'policies', 'data', 'scripts'];
const BUILT_LAST = 'dist/cli/main.js.cache';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;

function buildIfStale() {
  // Folders count too, since they change when a file is removed.
  const inside = SOURCES.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const builtAt = changedAt(BUILT_LAST);
  if ([...SOURCES, ...inside, 'package.json', 'package-lock.json'].every((path) => changedAt(path) < builtAt)) return;
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}

/** Commands are tested on the bundle that users run, and unit tests load the rules that the build compiles. */
export function setup(project) {
  buildIfStale();
  project.onTestsRerun(buildIfStale);
}
