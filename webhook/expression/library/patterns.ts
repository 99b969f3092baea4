/** Regular expressions, in RE2's syntax and in linear time. */
// biome-ignore lint/correctness/noNodejsModules: re2js takes 15 ms to load, so it waits for the first pattern.
import { createRequire } from 'node:module';
import type * as re2js from 're2js';
import { getOrCreate } from '../../kube/memo.ts';
import type { Budget, LibraryFunction } from './function.ts';

/** Patterns may come from the objects being judged, so neither they nor the cache may grow without bound. */
const MAX_CACHED_PATTERNS = 200;
const MAX_PATTERN_LENGTH = 1000;

const patterns = new Map<string, re2js.RE2JS>();

export function compilePattern(pattern: string): re2js.RE2JS {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new Error(`a pattern may have at most ${MAX_PATTERN_LENGTH} characters`);
  if (patterns.size > MAX_CACHED_PATTERNS) patterns.clear();
  return getOrCreate(patterns, pattern, () =>
    (createRequire(import.meta.filename)('re2js') as typeof re2js).RE2JS.compile(pattern),
  );
}

function findAll(budget: Budget, text: string, pattern: string, limit: bigint = -1n): string[] {
  const matcher = compilePattern(pattern).matcher(text);
  const found: string[] = [];
  let lastEnd = -1;
  while (found.length !== Number(limit) && matcher.find()) {
    budget.spend(1);
    // As in Go, an empty match right after another does not count.
    if (matcher.end() !== lastEnd) found.push(matcher.group() ?? '');
    lastEnd = matcher.end();
  }
  return found;
}

const MATCHES: LibraryFunction = {
  signatures: ['string.matches(string): bool', 'matches(string, string): bool'],
  description: 'Whether the pattern matches some part. Anchor it with `^` and `$` to match the whole.',
  call: (_, text: string, pattern: string) => compilePattern(pattern).matcher(text).find(),
};

export const PATTERN_FUNCTIONS: readonly LibraryFunction[] = [
  MATCHES,
  {
    signatures: ['string.find(string): string'],
    description: "The first match, or `''`.",
    call: (budget, text: string, pattern: string) => findAll(budget, text, pattern, 1n)[0] ?? '',
  },
  {
    signatures: ['string.findAll(string): list<string>', 'string.findAll(string, int): list<string>'],
    description: 'Every match, or at most that many.',
    call: findAll,
  },
];
