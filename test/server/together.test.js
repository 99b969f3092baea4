import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { together } from '../../webhook/server/together.ts';

test('callers of one turn go on together, and a later caller waits for a turn of its own', async () => {
  const steps = [];
  async function review(name) {
    steps.push(`read ${name}`);
    await together();
    steps.push(`judge ${name}`);
  }
  const first = review('a');
  await Promise.resolve();
  await Promise.all([first, review('b')]);
  expect(steps).toEqual(['read a', 'read b', 'judge a', 'judge b']);

  const earlierWork = setImmediate().then(() => steps.push('other work'));
  await Promise.all([review('c'), earlierWork]);
  expect(steps.slice(4)).toEqual(['read c', 'other work', 'judge c']);
});
