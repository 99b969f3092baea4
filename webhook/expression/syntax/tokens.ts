/** Splits CEL into names, literals and marks. */
import { Uint } from '../scalars.ts';
import { InvalidSyntax } from './tree.ts';

export interface Token {
  /** A mark such as `&&` is its own kind. `quoted` is a field's name in backticks. */
  readonly kind: string;
  readonly value?: unknown;
  readonly start: number;
  readonly end: number;
}

const SPACE = /(?:[ \t\n\r\f]+|\/\/[^\n]*)*/y;
const OPENING_QUOTE = /([bB]?)([rR]?)('''|"""|'|")/y;
const NAME = /[A-Za-z_]\w*/y;
const NUMBER = /(\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)|(0[xX][\da-fA-F]+|\d+)([uU]?)/y;
const QUOTED_NAME = /`[\w./ -]+`/y;
const MARK = /&&|\|\||[=!<>]=|[-+*/%!<>?:.,()[\]{}]/y;
const ESCAPE = /\\(?:([abfnrtv\\?"'`])|([0-3][0-7]{2})|[xX]([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;

const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const WORDS: ReadonlyMap<string, boolean | null> = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

function matchAt(pattern: RegExp, source: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(source);
}

/** The code of the escape at that position, and its length. */
function readEscape(source: string, position: number, isBytes: boolean): [number, number] {
  const [written, letter, octal, hex, short, long] = matchAt(ESCAPE, source, position) ?? [];
  const unicode = short ?? long;
  const code = letter
    ? (CONTROLS[letter] ?? letter.charCodeAt(0))
    : Number.parseInt(octal ?? hex ?? unicode ?? '', octal ? 8 : 16);
  if (written && !(unicode && isBytes) && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff))
    return [code, written.length];
  const sequence = source.slice(position, position + 2);
  throw new InvalidSyntax(`${sequence} is not an escape. Double the backslash, or write the text as r'...'`, position);
}

function readText(source: string, { 0: opening, 1: bytes, 2: raw, 3: quote = '', index }: RegExpExecArray): Token {
  const pieces: (string | number)[] = [];
  let from = index + opening.length;
  let position = from;
  while (!source.startsWith(quote, position)) {
    const character = source[position];
    if (character === undefined || (quote.length === 1 && (character === '\n' || character === '\r')))
      throw new InvalidSyntax('This quote is never closed', index);
    if (character !== '\\' || raw) position++;
    else {
      const [code, length] = readEscape(source, position, Boolean(bytes));
      pieces.push(source.slice(from, position), bytes ? code : String.fromCodePoint(code));
      position += length;
      from = position;
    }
  }
  pieces.push(source.slice(from, position));
  const value = bytes
    ? Buffer.concat(pieces.map((piece) => (typeof piece === 'string' ? Buffer.from(piece) : Buffer.of(piece))))
    : pieces.join('');
  return { kind: 'literal', value, start: index, end: position + quote.length };
}

/** The parser checks the range of an int, which depends on the sign before it. */
function numberOf({ 1: double, 2: whole = '', 3: unsigned, index }: RegExpExecArray): unknown {
  if (double ? !Number.isFinite(Number(double)) : BigInt(whole) >= 2n ** 64n)
    throw new InvalidSyntax('This number is too large', index);
  return double ? Number(double) : unsigned ? new Uint(BigInt(whole)) : BigInt(whole);
}

export function tokenAt(source: string, position: number): Token {
  // Half of all tokens, which saves trying each pattern.
  const next = source[position];
  if (next && '()[]{},?'.includes(next)) return { kind: next, value: undefined, start: position, end: position + 1 };
  SPACE.lastIndex = position;
  SPACE.test(source);
  const start = SPACE.lastIndex;
  if (start >= source.length) return { kind: 'end', value: undefined, start, end: start };
  const opening = matchAt(OPENING_QUOTE, source, start);
  if (opening) return readText(source, opening);
  const name = matchAt(NAME, source, start)?.[0];
  if (name) {
    const end = start + name.length;
    if (WORDS.has(name)) return { kind: 'literal', value: WORDS.get(name), start, end };
    return { kind: name === 'in' ? name : 'name', value: name, start, end };
  }
  const number = matchAt(NUMBER, source, start);
  if (number) return { kind: 'literal', value: numberOf(number), start, end: start + number[0].length };
  const mark = matchAt(MARK, source, start)?.[0];
  if (mark) return { kind: mark, value: undefined, start, end: start + mark.length };
  const quoted = matchAt(QUOTED_NAME, source, start)?.[0];
  if (quoted) return { kind: 'quoted', value: quoted.slice(1, -1), start, end: start + quoted.length };
  throw new InvalidSyntax(`Unexpected character: ${String.fromCodePoint(source.codePointAt(start) ?? 0)}`, start);
}
