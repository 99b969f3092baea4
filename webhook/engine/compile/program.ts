/** Rules in the form that runs. */

import type { Cel } from '../../expression/cel.ts';
import type { Context, Expression } from '../../expression/context.ts';
import { compilePath, type Selected } from '../../expression/path.ts';
import { itemOf } from '../../expression/select.ts';
import { compileTemplate } from '../../expression/template.ts';
import type { Mode } from '../../rules/config-schema.ts';
import { type Cases, casesOf, type Rule } from '../../rules/rule.ts';
import type { Loop } from '../../rules/rule-schema.ts';
import { type Config, clusterModeOf } from '../../rules/rulebook.ts';
import { compileLookup } from './lookups.ts';
import { Screening } from './screening.ts';

export type Condition = (context: Context) => boolean;

export interface CompiledLoop {
  readonly name: string;
  select(context: Context): readonly Selected[];
}

/** The part of a rule that runs on every object. What only a finding needs is compiled with the first one. */
export interface Program {
  readonly rule: Rule;
  readonly cel: Cel;
  readonly params: unknown;
  /** Outside the namespaces that have settings of their own. */
  readonly mode: Mode;
  readonly definitions: ReadonlyMap<string, Expression>;
  readonly loops: readonly CompiledLoop[];
  readonly when: Condition;
  readonly assert: Condition;
  readonly screening: Screening;
}

export function compileCondition(cel: Cel, source: string | undefined): Condition {
  if (source === undefined) return () => true;
  let expression: Expression | undefined;
  return (context) => {
    expression ??= cel.compileNow(source);
    const value = expression(context);
    if (typeof value !== 'boolean') throw new Error(`\`${source.trim()}\` gave something other than true or false`);
    return value;
  };
}

export function compileLoops(cel: Cel, loops: readonly Loop[] = []): CompiledLoop[] {
  return loops.map(({ as: name, path, in: source = '' }) => {
    if (path !== undefined) return { name, select: compilePath(path) };
    let expression: Expression | undefined;
    function select(context: Context): Selected[] {
      expression ??= cel.compileNow(source);
      const list = expression(context);
      if (!Array.isArray(list)) throw new Error(`\`${source.trim()}\` gave something other than a list`);
      return list.length === 0 ? list : list.map((value: unknown) => ({ value: itemOf(list, value), slot: undefined }));
    }
    return { name, select };
  });
}

export function compileCases(cel: Cel, cases: Cases<string> | undefined): (context: Context) => string {
  const compiled = casesOf(cases).map(({ when, value }) => ({
    holds: compileCondition(cel, when),
    render: compileTemplate(cel, value),
  }));
  return (context) => compiled.find(({ holds }) => holds(context))?.render(context) ?? '';
}

export function compileRule(cel: Cel, rule: Rule, config: Config): Program {
  const { spec } = rule;
  return {
    rule,
    cel,
    params: { ...spec.params, ...config.rules[rule.name]?.params },
    mode: clusterModeOf(config, rule),
    definitions: new Map([
      ...Object.entries(spec.let ?? {}).map(([name, source]) => [name, cel.compile(source)] as const),
      ...Object.entries(spec.lookups ?? {}).map(([name, lookup]) => {
        const parts = [lookup.name, lookup.namespace, lookup.key].map((part) => (part ? cel.compile(part) : undefined));
        return [name, compileLookup(lookup, parts)] as const;
      }),
    ]),
    loops: compileLoops(cel, spec.forEach),
    when: compileCondition(cel, spec.when),
    assert: compileCondition(cel, spec.assert),
    screening: new Screening(spec),
  };
}
