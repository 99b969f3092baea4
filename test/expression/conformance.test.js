/** The conformance suite of the CEL specification. */
import { tests } from '@bufbuild/cel-spec/testdata/conformance.js';
import { expect, test } from 'vitest';
import { Opaque, TypeValue, Uint } from '../../webhook/expression/scalars.ts';
import { isMap, itemsOf, keysOf, mapOf, select } from '../../webhook/expression/select.ts';
import { parse } from '../../webhook/expression/syntax/parse.ts';
import { parseDuration, parseTimestamp } from '../../webhook/expression/time.ts';
import { exact } from '../../webhook/expression/values.ts';
import { infer } from '../../webhook/rules/check/infer.ts';
import { CEL_SIGNATURES, vocabularyOf } from '../../webhook/rules/check/signatures.ts';
import { DYN, describeType } from '../../webhook/rules/check/types.ts';
import { evaluateCel, evaluateGenerated } from '../support/cel.js';
import { DEPARTURES } from './conformance-departures.js';

function casesIn({ suites = [], tests: own = [] }, path) {
  return [
    ...own.map(({ original }) => ({ ...original, name: `${path}${original.name}` })),
    ...suites.flatMap((suite) => casesIn(suite, `${path}${suite.name}/`)),
  ];
}

const needsMessages = (written) =>
  /TestAllTypes|google\.protobuf(?!\.(Timestamp|Duration)\b)|cel\.expr\.conformance/.test(JSON.stringify(written));

const cases = casesIn(tests, '').filter((written) => !needsMessages(written));

const READERS = {
  nullValue: () => null,
  boolValue: Boolean,
  int64Value: BigInt,
  uint64Value: (text) => new Uint(BigInt(text)),
  doubleValue: Number,
  stringValue: String,
  bytesValue: (text) => Buffer.from(text, 'base64'),
  typeValue: (name) => new TypeValue(name),
  listValue: ({ values = [] }) => exact(values.map(read)),
  mapValue: ({ entries = [] }) => mapOf(entries.map(({ key, value }) => [read(key), read(value)])),
  objectValue: ({ value }) => parseDuration(value) ?? parseTimestamp(value),
};

function read(written) {
  const [[kind, value]] = Object.entries(written);
  return READERS[kind](value);
}

/** Tells `1` from `1u` and `1.0`, which CEL's own equality does not. */
function shown(value) {
  if (Array.isArray(value)) return `[${itemsOf(value).map(shown)}]`;
  if (isMap(value))
    return `{${keysOf(value)
      .map((key) => `${shown(key)}:${shown(select(value, key))}`)
      .sort()}}`;
  if (value instanceof Uint8Array) return `bytes(${value.join()})`;
  return `${value instanceof Opaque ? value.type : typeof value}(${value})`;
}

function signaturesOf({ name, function: { overloads = [] } = {} }) {
  return overloads.map(
    ({ params, resultType }) => `${name}(${params.map(typeText).join(', ')}): ${typeText(resultType)}`,
  );
}

function deducedType(expr, typeEnv = []) {
  const vocabulary = vocabularyOf([...CEL_SIGNATURES, ...typeEnv.flatMap(signaturesOf)]);
  const report = (_, message) => {
    throw new Error(message);
  };
  return describeType(infer(parse(expr), { vocabulary, locals: new Map(), report, typeOfName: () => DYN }), 9).replace(
    /list(?!<)/g,
    'list<dyn>',
  );
}

function typeText({ primitive, listType, abstractType, typeParam }) {
  if (listType) return `list<${typeText(listType.elemType)}>`;
  if (abstractType) return `${abstractType.name.replace('_type', '')}<${abstractType.parameterTypes.map(typeText)}>`;
  return primitive?.toLowerCase().replace('64', '') ?? typeParam ?? 'dyn';
}

const namesOf = (bindings = {}) =>
  Object.fromEntries(Object.entries(bindings).map(([name, bound]) => [name, read(bound.value)]));

function passes({ expr, bindings, checkOnly, typeEnv, value, typedResult, evalError, anyEvalErrors }) {
  const names = namesOf(bindings);
  const isError = Boolean(evalError ?? anyEvalErrors);
  try {
    if (checkOnly) return deducedType(expr, typeEnv) === typeText(typedResult.deducedType);
    const result = shown(evaluateCel(expr, names));
    return !isError && result === shown(read(value ?? typedResult?.result ?? { boolValue: true }));
  } catch (error) {
    // A crash of ours is not the error that the test wants.
    return isError && !/undefined|is not a function|Cannot read/.test(error.message);
  }
}

test('exactly the listed tests fail, and they are under 2% of those that need no protobuf messages', () => {
  const failing = cases.filter((written) => !passes(written));
  expect(failing.map(({ name }) => name).sort()).toEqual(Object.values(DEPARTURES).flat().sort());
  expect(cases.length).toBeGreaterThan(1600);
  expect(failing.length / cases.length).toBeLessThan(0.02);
});

test('generated code gives the value that the closures give, or none', () => {
  const answered = cases.flatMap(({ expr, bindings }) => {
    const value = evaluateGenerated(expr, namesOf(bindings));
    return value === undefined
      ? []
      : { expr, generated: shown(value), evaluated: shown(evaluateCel(expr, namesOf(bindings))) };
  });
  expect(answered.filter(({ generated, evaluated }) => generated !== evaluated)).toEqual([]);
  expect(answered.length).toBeGreaterThan(1100);
});
