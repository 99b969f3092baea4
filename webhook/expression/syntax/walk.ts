/** Walks the syntax tree of a CEL expression. */
import { binderOf } from './macros.ts';
import { type Node, sourceOf } from './tree.ts';

export function childrenOf(node: Node): readonly Node[] {
  switch (node.op) {
    case 'value':
    case 'id':
      return [];
    case '.':
    case '.?':
      return [node.args[0]];
    case '!_':
    case '-_':
      return [node.args];
    case 'call':
      return node.args[1];
    case 'rcall':
      return [node.args[1], ...node.args[2]];
    case 'map':
      return node.args.flat();
    default:
      return node.args;
  }
}

export function descendantsOf(node: Node): Node[] {
  return [node, ...childrenOf(node).flatMap(descendantsOf)];
}

/** The names that an expression takes from its surroundings. */
export function freeNamesOf(node: Node): string[] {
  if (node.op === 'id') return [node.args];
  const binder = binderOf(node);
  if (!binder) return childrenOf(node).flatMap(freeNamesOf);
  const { source, filter, body, variables } = binder;
  const inside = [...(filter ? freeNamesOf(filter) : []), ...freeNamesOf(body)];
  return [...freeNamesOf(source), ...inside.filter((name) => !variables.includes(name))];
}

export function calledFunctionsOf(node: Node): string[] {
  return descendantsOf(node).flatMap((descendant) => (descendant.op === 'call' ? [descendant.args[0]] : []));
}

/** What a condition compares or combines, as source, but for plain names and literals. */
export function operandsOf(condition: Node): string[] {
  const isAtom = (node: Node): boolean => ['.', '.?', '[]', '[?]', 'call', 'rcall'].includes(node.op);
  const within = (node: Node): Node[] => (isAtom(node) ? [node] : childrenOf(node).flatMap(within));
  const binder = binderOf(condition);
  // An operand is run alone, so it must not need a loop's variable.
  const outermost = binder
    ? [binder.source]
    : condition.op === 'call' && condition.args[0] === 'has'
      ? []
      : childrenOf(condition);
  return outermost.flatMap(within).map(sourceOf);
}

/** After one `?`, the rest of a chain is optional too. */
export function isOptionalChain(node: Node): boolean {
  if (node.op === '.?' || node.op === '[?]') return true;
  return (node.op === '.' || node.op === '[]') && isOptionalChain(node.args[0]);
}

export function literalText(node: Node): string | undefined {
  return node.op === 'value' && typeof node.args === 'string' ? node.args : undefined;
}

/** `a.b.c`, if the node is only that. */
export function dottedNameOf(node: Node): string | undefined {
  if (node.op === 'id') return node.args;
  const holder = node.op === '.' ? dottedNameOf(node.args[0]) : undefined;
  return holder && `${holder}.${(node.args as readonly [Node, string])[1]}`;
}
