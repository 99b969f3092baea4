import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateCel, evaluateGenerated } from '../support/cel.js';

const names = {
  object: JSON.parse(
    '{"a": {"a": 1, "b": null, "l": [1, 1.5, {"a": "a"}]}, "b": true, "l": [], "constructor": {"a": 2}, "__proto__": 3}',
  ),
  x: { a: 'a', b: false, l: ['a', 'b'] },
};

const ATOMS = "object object.a object.a.l x x.l x.b true false 0 1 1.0 'a' null [] {} object.?a object.?none".split(
  ' ',
);
const FORMS = [
  ...['a', 'b', 'l', 'none', 'constructor', 'length', '__proto__'].flatMap((field) => [
    `(A).${field}`,
    `(A).?${field}`,
    `has((A).${field})`,
    `(A).?a.${field}.orValue(B)`,
  ]),
  ...['==', '!=', '<', '>=', '+', 'in', '&&', '||'].map((operator) => `(A) ${operator} (B)`),
  ...['all', 'exists', 'filter', 'map'].map((loop) => `(A).${loop}(x, B)`),
  ...['(A)[B]', '(A)[?B]', '(A).hasValue()', '(A).or(B)', '(A).orValue(B)', '!(A)', '(A) ? (B) : (A)', '[A, B]'],
  ...["{'a': A}", 'size(A) > 0', 'size(A) == 2', 'cel.bind(x, A, B)', '(A).map(x, B, x)', 'type(A) == type(B)'],
];

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof({ maxDepth: 3, depthSize: 'medium' }, fc.constantFrom(...ATOMS), {
    weight: 3,
    arbitrary: fc
      .tuple(fc.constantFrom(...FORMS), tie('expression'), tie('expression'))
      .map(([form, a, b]) => form.replace(/A|B/g, (hole) => (hole === 'A' ? a : b))),
  }),
}));

test('whenever generated code gives a value, the closures give the same', () => {
  const answered = new Set();
  fc.assert(
    fc.property(expression, (source) => {
      const value = evaluateGenerated(source, names);
      if (value === undefined) return;
      answered.add(source);
      expect(value).toEqual(evaluateCel(source, names));
    }),
    { seed: 7, numRuns: 8000 },
  );
  expect(answered.size).toBeGreaterThan(1000);
});

test('no text of an expression becomes code', () => {
  const pieces = ['"', "'", '`', '\\', '${', '}', '*/', '//', '\n', '\u2028', ');', 'fail()', '$&', '\0'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), (chosen) => {
      const text = chosen.join('');
      const literal = JSON.stringify(text);
      expect(evaluateGenerated(`x[${literal}] == ${literal} ? ${literal} : 1`, { x: { [text]: text } })).toBe(text);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a loop's variable may have a name that the code uses itself", () => {
  expect(evaluateGenerated('[1, 2].map(c, [3].map(t, [4].map(need, c + t + need)))')).toEqual([[[8n]], [[9n]]]);
});
