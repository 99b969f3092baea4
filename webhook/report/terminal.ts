type Paint = (text: string) => string;

/** How to write for one destination. Painting does not escape: pass users' text through `printable` first. */
export interface Style {
  readonly error: Paint;
  readonly warning: Paint;
  readonly info: Paint;
  readonly success: Paint;
  readonly bold: Paint;
  readonly dim: Paint;
  /** The terminal's columns. Without one, lines stay whole, so that grep finds a message. */
  readonly width?: number;
}

export function createStyle({ colour, width }: { readonly colour: boolean; readonly width?: number }): Style {
  const paint = (code: string): Paint => (colour ? (text) => `\x1b[${code}m${text}\x1b[0m` : (text) => text);
  return {
    error: paint('1;31'),
    warning: paint('1;33'),
    info: paint('1;36'),
    success: paint('1;32'),
    bold: paint('1'),
    dim: paint('2'),
    width,
  };
}

export const PLAIN: Style = createStyle({ colour: false });

/** Unicode's Cc, Zl, Zp and Bidi_Control, but for the line feed. Looking those classes up slows a short run. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is for.
const CONTROLS = /[\0-\t\v-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

export function escapeOf(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line in which control characters, line breaks and direction overrides are shown rather than obeyed. */
export function printable(text: string): string {
  return text.replace(CONTROLS, escapeOf).replaceAll('\n', escapeOf);
}

/** As `printable`, but the text keeps its lines. */
export function printableLines(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, escapeOf);
}

/** In a message or a remedy, an indented line is a command. Folding would break it. */
export function isCommand(line: string): boolean {
  return line.startsWith('  ');
}

/** Printable prose after a label such as `'  Fix: '`, folded to the terminal and aligned under its first word. */
export function paragraph(label: string, text: string, style: Style, paint: Paint = style.bold): string {
  const room = style.width === undefined ? undefined : Math.max(Math.min(style.width, 120) - label.length, 20);
  const lines = printableLines(text.trim())
    .split('\n')
    .flatMap((line) => (room === undefined || isCommand(line) ? line : fold(line, room)));
  return (label.trim() ? paint(label) : label) + lines.join(`\n${' '.repeat(label.length)}`);
}

function fold(line: string, room: number): string[] {
  const [first = '', ...words] = line.split(' ');
  const lines: string[] = [];
  let current = first;
  for (const word of words) {
    if (current.length + 1 + word.length <= room) current += ` ${word}`;
    else {
      lines.push(current);
      current = word;
    }
  }
  return [...lines, current];
}

/** `1 file`, `2,000 files` */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // toLocaleString would load ICU's number data, which is slow for a short run.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}
