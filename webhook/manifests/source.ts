import type { KubeObject, ObjectReference } from '../kube/object.ts';
import type { Segment } from '../kube/pointer.ts';
import type { Region, SourceLine } from '../rules/problems.ts';
import type { Span } from './yaml/split.ts';
import { type SyntaxNode, syntaxOf } from './yaml/syntax.ts';
import { nearest } from './yaml/trail.ts';

/** Where an object is written: a part of the file that parses alone, and the way to the object within it. */
export interface Site {
  readonly span: Span;
  readonly path: readonly Segment[];
}

export interface Manifest extends Site {
  /** Normalised, with its ORIGIN. */
  readonly object: KubeObject;
  readonly file: string;
  /** The Helm template that it was rendered from. */
  readonly template?: string;
  readonly source: Source;
  /** For what a controller renders: the line to edit, which is not in `source`. */
  readonly place?: (pointer: string, textLine?: number) => Location;
}

export interface Location extends Partial<Region> {
  readonly file?: string;
  readonly excerpt?: readonly SourceLine[];
  /** The Kustomization, HelmRelease or Application that applies the object. */
  readonly owner?: ObjectReference;
  readonly chartTemplate?: string;
}

/** Smaller parts are cheap to parse again, so that their trees need not pile up. */
const KEEP_TREE_FROM = 16_384;

/** A file's text, with the lines and syntax trees that are worked out only when a finding asks for them. */
export class Source {
  /** Where Secrets are written, and documents that could not be told from one. In the order of the text. */
  readonly secrets: Site[] = [];
  #lineStarts: number[] | undefined;
  #trees: Map<Span, SyntaxNode> | undefined;
  #latestSmall: Span | undefined;

  constructor(readonly text: string) {}

  nodeAt({ span, path }: Site): SyntaxNode {
    this.#trees ??= new Map();
    let tree = this.#trees.get(span);
    if (!tree) {
      tree = syntaxOf(this.text.slice(span.start, span.end), span.start);
      if (span.end - span.start < KEEP_TREE_FROM) {
        if (this.#latestSmall) this.#trees.delete(this.#latestSmall);
        this.#latestSmall = span;
      }
      this.#trees.set(span, tree);
    }
    return nearest(tree, path);
  }

  /** Both count from 1. */
  positionOf(offset: number): Pick<Region, 'line' | 'column'> {
    const starts = this.#lines();
    const line = countWhile(starts, (start) => start <= offset);
    return { line, column: offset - (starts[line - 1] ?? 0) + 1 };
  }

  /** Without its line break. */
  spanOfLine(line: number): Span {
    const starts = this.#lines();
    const start = starts[line - 1] ?? this.text.length;
    const next = starts[line];
    if (next === undefined) return { start, end: this.text.length };
    return { start, end: next - (this.text.startsWith('\r\n', next - 2) ? 2 : 1) };
  }

  /** Whether any of the line belongs to a Secret, so that it may not be shown. */
  isSecretLine(line: number): boolean {
    const { start, end } = this.spanOfLine(line);
    const extentOf = (site: Site): Span => {
      // Only within a List that was parsed whole does a Secret share its part with other objects.
      if (!site.path.includes('items') || site.span.end <= start || site.span.start > end) return site.span;
      const node = this.nodeAt(site);
      return node.target ? site.span : { start: node.entryStart, end: node.end };
    };
    const candidate = this.secrets[countWhile(this.secrets, (site) => extentOf(site).end <= start)];
    return candidate !== undefined && extentOf(candidate).start <= end;
  }

  #lines(): number[] {
    if (this.#lineStarts) return this.#lineStarts;
    const text = this.text.includes('\r') ? this.text.replace(/\r(?!\n)/g, '\n') : this.text;
    const starts = [0];
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
    this.#lineStarts = starts;
    return starts;
  }
}

/** By binary search: `holds` is true for a leading run of the items. */
function countWhile<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
