import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

// They share helpers with the tests, but run in plain Node, which reads no TypeScript.
test('the benchmarks load, and the manual names each of them', () => {
  const { stderr } = spawnSync(process.execPath, ['bench/run.js', 'unknown'], { cwd: ROOT, encoding: 'utf8' });
  const names = /^Error: Choose from: (.+)$/m.exec(stderr)?.[1].split(', ');
  expect(names, stderr).toContain('conftest');
  const manual = readFileSync(`${ROOT}/docs/performance.md`, 'utf8');
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
