import { lengthOf } from './conversions.ts';
import { type Budget, CHARACTER, type LibraryFunction } from './function.ts';
import { format, quote } from './printf.ts';

/** Unicode's White_Space. Looking that class up would slow every start. */
const SPACE = /[^\S\ufeff]|\x85/;

/** CEL counts code points, and JavaScript UTF-16 units. Undefined beyond the end. */
function offsetOf(text: string, index: bigint): number | undefined {
  let offset = 0;
  for (let left = Number(index); left > 0; left--) {
    if (offset >= text.length) return undefined;
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return index < 0n ? outOfRange(index) : offset;
}

function outOfRange(index: bigint): never {
  throw new Error(`index ${index} is out of range`);
}

function search({ isPolicy }: Budget, text: string, part: string, from: bigint | undefined, isLast: boolean): bigint {
  if (from !== undefined && part === '') return from;
  const offset = from === undefined ? undefined : offsetOf(text, from);
  // Kubernetes finds nothing there, where the specification has an error.
  if (from !== undefined && (offset ?? text.length) === text.length) return isPolicy ? -1n : outOfRange(from);
  const found = isLast ? text.lastIndexOf(part, offset) : text.indexOf(part, offset);
  return BigInt(found < 0 ? found : lengthOf(text.slice(0, found)));
}

/** The last piece holds the rest. */
function limited(pieces: string[], limit: number, separator: string): string[] {
  if (limit < 0 || limit >= pieces.length) return pieces;
  return limit === 0 ? [] : [...pieces.slice(0, limit - 1), pieces.slice(limit - 1).join(separator)];
}

function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (start < end && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export const STRING_FUNCTIONS: readonly LibraryFunction[] = [
  {
    signatures: ['string.contains(string): bool'],
    description: 'Whether it has that text anywhere.',
    call: (_, text: string, part: string) => text.includes(part),
  },
  {
    signatures: ['string.startsWith(string): bool'],
    description: 'Whether it starts with it.',
    call: (_, text: string, part: string) => text.startsWith(part),
  },
  {
    signatures: ['string.endsWith(string): bool'],
    description: 'Whether it ends with it.',
    call: (_, text: string, part: string) => text.endsWith(part),
  },
  {
    signatures: ['string.indexOf(string): int', 'string.indexOf(string, int): int'],
    description: 'The first position of a text, from the start or from an index, or -1.',
    call: (budget, text: string, part: string, from?: bigint) => search(budget, text, part, from, false),
  },
  {
    signatures: ['string.lastIndexOf(string): int', 'string.lastIndexOf(string, int): int'],
    description: 'The last position, up to the end or up to an index, or -1.',
    call: (budget, text: string, part: string, from?: bigint) => search(budget, text, part, from, true),
  },
  {
    signatures: ['string.charAt(int): string'],
    description: "The character at an index, or `''` at the length.",
    call: (_, text: string, index: bigint) =>
      text.slice(offsetOf(text, index) ?? outOfRange(index), offsetOf(text, index + 1n)),
  },
  {
    signatures: ['string.substring(int): string', 'string.substring(int, int): string'],
    description: 'From the first index to the end, or to the second, which is not included.',
    call: (_, text: string, start: bigint, end?: bigint) => {
      const to = end === undefined ? undefined : ((end >= start ? offsetOf(text, end) : undefined) ?? outOfRange(end));
      return text.slice(offsetOf(text, start) ?? outOfRange(start), to);
    },
  },
  {
    signatures: ['string.lowerAscii(): string'],
    description: 'Changes only A to Z.',
    call: (_, text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  },
  {
    signatures: ['string.upperAscii(): string'],
    description: 'Changes only a to z.',
    call: (_, text: string) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
  },
  {
    signatures: ['string.trim(): string'],
    description: 'Without white space at its ends.',
    call: (_, text: string) => trim(text),
  },
  {
    signatures: ['string.reverse(): string'],
    description: 'The characters in reverse order.',
    call: (budget, text: string) => {
      budget.spend(text.length * CHARACTER);
      return [...text].reverse().join('');
    },
  },
  {
    signatures: ['string.split(string): list<string>', 'string.split(string, int): list<string>'],
    description: 'The pieces between separators, or at most that many.',
    call: (_, text: string, separator: string, limit: bigint = -1n) =>
      limited(separator === '' ? [...text] : text.split(separator), Number(limit), separator),
  },
  {
    signatures: ['list<string>.join(): string', 'list<string>.join(string): string'],
    description: 'One text, with a separator or without.',
    call: (budget, list: readonly unknown[], separator: string = '') => {
      if (!list.every((item) => typeof item === 'string')) throw new Error('only a list of texts can be joined');
      budget.spend(list.reduce((length, item) => length + item.length + separator.length, 0) * CHARACTER);
      return list.join(separator);
    },
  },
  {
    signatures: ['string.replace(string, string): string', 'string.replace(string, string, int): string'],
    description: 'Replaces every occurrence of a text, or at most that many.',
    call: (budget, text: string, old: string, replacement: string, limit: bigint = -1n) => {
      budget.spend(text.length * CHARACTER);
      const pieces = limited(
        old === '' ? ['', ...text, ''] : text.split(old),
        limit < 0n ? -1 : Number(limit) + 1,
        old,
      );
      budget.spend(pieces.length * replacement.length * CHARACTER);
      return pieces.join(replacement);
    },
  },
  {
    signatures: ['string.format(list): string'],
    description: 'Fills in `%s`, `%d`, `%.2f`, `%e`, `%x`, `%X`, `%o` and `%b`.',
    call: format,
  },
  {
    signatures: ['strings.quote(string): string'],
    description: 'The text in double quotes, with quotes, backslashes and line breaks escaped.',
    call: (budget, text: string) => {
      budget.spend(text.length * CHARACTER);
      return quote(text);
    },
  },
];
