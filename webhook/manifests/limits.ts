export const MAX_FILE_BYTES: number = 128 * 2 ** 20;

/** Lines, commas and opening brackets, which bound what a parser must hold. A 50 MB List has under 4 million. */
export const MAX_FILE_VALUES = 8_000_000;

/** The same for YAML that is parsed in one piece, which takes about 1 KB of memory for each. */
export const MAX_DOCUMENT_VALUES = 3_000_000;

export const MAX_DEPTH = 100;
export const TOO_DEEP: string = `nesting is deeper than the limit of ${MAX_DEPTH} levels`;

export const MAX_ERRORS_PER_FILE = 50;

/** The work that a file may still cause beyond being read once. */
export interface Budget {
  /** Added by aliases. */
  nodes: number;
  /** Characters parsed again after a repair. */
  reparsed: number;
}

/** It grows with the file, so that the work stays linear. */
export function budgetFor({ length }: string): Budget {
  return { nodes: Math.min(10_000 + 10 * length, 4_000_000), reparsed: 8_000_000 + 20 * length };
}

export function hasMoreValuesThan(limit: number, text: string): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  for (const mark of ['\n', ',', '[', '{', '- '])
    for (let at = text.indexOf(mark); at >= 0 && count <= limit; at = text.indexOf(mark, at + 1)) count++;
  return count > limit;
}
