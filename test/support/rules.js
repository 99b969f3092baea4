/** Rules of a few keys, and an engine to run them. */
import { stringify } from 'yaml';
import { createEngine } from '../../webhook/engine/engine.ts';
import { ObjectStore } from '../../webhook/engine/snapshot/store.ts';
import { withDefaults } from '../../webhook/kube/defaults.ts';
import { parseConfig } from '../../webhook/rules/parse-config.ts';
import { parseRules } from '../../webhook/rules/parse-rules.ts';
import { InvalidFiles } from '../../webhook/rules/problems.ts';
import { createRulebook } from '../../webhook/rules/rulebook.ts';

export { claim } from './storage-objects.js';

const REQUIRED = {
  summary: 'A fault.',
  severity: 'error',
  match: { kinds: ['Workload'] },
  assert: 'false',
  message: 'It is wrong.',
};

/** The text of a rule that finds fault with every workload, but for these keys. */
export function ruleText(spec = {}, name = 'mine') {
  const rule = { apiVersion: 'stowguard.dev/v1', kind: 'Rule', metadata: { name }, spec: { ...REQUIRED, ...spec } };
  return stringify(rule, { lineWidth: 0, aliasDuplicateObjects: false });
}

export function rulesIn(...texts) {
  return parseRules(texts.map((text, index) => ({ file: `${index}.yaml`, text })));
}

export function ruleWith(spec, name) {
  return rulesIn(ruleText(spec, name))[0];
}

export function configWith(settings) {
  const text = stringify({ apiVersion: 'stowguard.dev/v1', kind: 'Config', ...settings });
  return parseConfig({ file: 'stowguard.yaml', text });
}

/** The problems that `load` throws; none if it loads. */
export function problemsOf(load) {
  try {
    load();
    return [];
  } catch (error) {
    if (error instanceof InvalidFiles) return error.problems;
    throw error;
  }
}

/** `{ judge(request), fix() }` for one object among others. */
export function engineFor(rules, written, { others = [], config, coverage, now = Date.now, ...options } = {}) {
  const object = withDefaults(written);
  const store = new ObjectStore([object, ...others.map((other) => withDefaults(other))], coverage);
  const engine = createEngine(createRulebook([rules].flat(), configWith(config).config, {}), store, {
    now,
    ...options,
  });
  return { judge: (request) => engine.judge(object, { request }), fix: () => engine.fix(object) };
}

/** Throws if a rule breaks. */
export function findingsOf(rules, object, options) {
  const { findings, failures } = engineFor(rules, object, options).judge();
  if (failures.length > 0) throw new Error(failures[0].message);
  return findings;
}
