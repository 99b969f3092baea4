/** A screen may skip a rule only where the rule has nothing to say. */
import { describe, expect, test } from 'vitest';
import { loadRulebook } from '../../webhook/cli/rulebook.ts';
import { screenOf } from '../../webhook/engine/compile/screen.ts';
import { createEngine } from '../../webhook/engine/engine.ts';
import { judgeExample } from '../../webhook/engine/examples.ts';
import { ObjectStore } from '../../webhook/engine/snapshot/store.ts';
import { readManifests } from '../../webhook/manifests/read.ts';
import { engineFor, ruleWith } from '../support/rules.js';
import { pod } from '../support/storage-objects.js';

const rulebook = await loadRulebook({ config: false });
const [SCREENED, UNSCREENED] = [0, Number.POSITIVE_INFINITY].map((screenAfter) => ({ now: Date.now, screenAfter }));

describe('the built-in rules', () => {
  test('all have a screen, but for those that judge a request', () => {
    for (const { name, spec, guard } of rulebook.all) if (!guard) expect(() => screenOf(spec), name).not.toThrow();
  });

  test('give the same result on each of their examples', () => {
    for (const rule of rulebook.all) {
      for (const example of rule.spec.examples) {
        const [screened, plain] = [SCREENED, UNSCREENED].map((options) =>
          judgeExample(rulebook, rule, example, options),
        );
        expect(screened.result, `${rule.name}: ${example.name}`).toEqual(plain.result);
      }
    }
  });

  test('give the same result on the cases, where one screen meets object after object', () => {
    const { manifests } = readManifests(['test/cases', 'test/placement-cases'].map((path) => ({ path })));
    const objects = manifests.map(({ object }) => object);
    const [screened, plain] = [SCREENED, UNSCREENED].map((options) => {
      const engine = createEngine({ ...rulebook }, new ObjectStore(objects), options);
      return objects.map((object) => engine.judge(object));
    });
    expect(plain.flatMap(({ findings }) => findings).length).toBeGreaterThan(50);
    expect(screened).toEqual(plain);
  });
});

describe('a screen', () => {
  const passes = (screen, spec) => screen({ object: { spec }, checkDeadline() {}, spend() {} });

  test('works a name out anew for each object, and for each item that it reads', () => {
    const screen = screenOf({
      forEach: [
        { as: 'row', path: '$.spec.rows[*]' },
        { as: 'cell', in: 'row' },
      ],
      let: { limit: 'object.spec.limit', room: 'limit - size(row)', left: 'room - cell' },
      when: 'cell != 9',
      assert: 'left >= 0',
    });
    expect(passes(screen, { limit: 3, rows: [[2], [1, 9]] })).toBe(true);
    expect(passes(screen, { limit: 2, rows: [[2]] })).toBe(false);
    expect(passes(screen, { limit: 3, rows: [[2], [2, 9]] })).toBe(false);
    expect(passes(screen, { limit: 3, rows: [[1, 2]] })).toBe(false);
    expect(passes(screen, { limit: 0 })).toBe(true);
  });

  test.each([
    ['an error that the other side absorbs', 'dyn(object).absent == 1 || true', {}],
    ['a rare form', '[1].existsOne(i, v, v == 2)', { findings: 1 }],
    ['an unknown', "unknown('more')", { unknown: 1 }],
    ['an error', 'dyn(object).absent == 1', { failures: 1 }],
    ['a passed limit', 'size(lists.range(1000).map(a, lists.range(100000))) > 0', { failures: 1 }],
  ])('leaves %s to the evaluator', (_, assert, counts) => {
    const result = engineFor(ruleWith({ assert }), pod('web', []), { screenAfter: 0 }).judge();
    const found = Object.entries(result).flatMap(([kind, { length }]) => (length > 0 ? [[kind, length]] : []));
    expect(Object.fromEntries(found)).toEqual(counts);
  });

  test('does not count against the limits of the evaluation that follows it', () => {
    const rule = ruleWith({ assert: 'size(lists.range(7).map(a, lists.range(100000))) == 0' });
    expect(engineFor(rule, pod('web', []), { screenAfter: 0 }).judge()).toMatchObject({ findings: [{}], failures: [] });
  });
});
