import { describe, expect, it } from 'vitest';
import { formatText } from '../../webhook/report/formats/text.ts';
import { createReport } from '../../webhook/report/report.ts';
import { createStyle, PLAIN, printable } from '../../webhook/report/terminal.ts';
import { CONTEXT, findingWith, liveFindingWith } from '../support/reports.js';

const text = (parts, context, style = PLAIN) =>
  formatText(createReport({ objects: 1, ...parts }), { ...CONTEXT, ...context }, style);

describe('the text format', () => {
  it('gives the place, the line, the consequence, the remedy and a summary', () => {
    expect(text({ findings: [findingWith()], files: 1 })).toBe(`app/web.yaml:7:3: error [some-rule] Deployment shop/web
  > 7 |   replicas: 3
      |   ^^^^^^^^^^^
  It will break.
  Fix: Mend it.

1 error in 1 object from 1 file.
`);
  });

  it('names the field when there is no line to show', () => {
    const finding = liveFindingWith({ pointer: '/spec/volumes/1/a.b~1c' });
    expect(text({ findings: [finding] })).toContain(
      'Deployment shop/web: error [some-rule]\n  at spec.volumes[1]["a.b/c"]\n',
    );
  });

  it('keeps the place in view on a long line', () => {
    const excerpt = [{ line: 7, text: `${'a'.repeat(200)}"replicas":3${'z'.repeat(200)}` }];
    const lines = text({ findings: [findingWith({ excerpt, column: 201, endColumn: 213 })] }).split('\n');
    expect(lines[1].indexOf('"replicas"')).toBe(lines[2].indexOf('^'));
    expect(lines[1].length).toBeLessThanOrEqual(162);
  });

  it('folds prose to a terminal, and not for a pipe', () => {
    const findings = [findingWith({ remedy: 'word '.repeat(30).trim() })];
    expect(text({ findings })).toContain(findings[0].remedy);
    const folded = text({ findings }, {}, createStyle({ colour: false, width: 60 }));
    expect(folded).toMatch(/^ {2}Fix: word.*\n {7}word/m);
    expect(Math.max(...folded.split('\n').map((line) => line.length))).toBeLessThanOrEqual(60);
  });

  it('counts everything in one line', () => {
    const findings = ['error', 'warning', 'warning', 'info'].map((severity) => findingWith({ severity }));
    const parts = { findings, waived: [findingWith()], baselined: 2, objects: 12_000, files: 3, skipped: [{}] };
    expect(text(parts).split('\n').at(-2)).toBe(
      '1 error, 2 warnings and 1 info in 12,000 objects from 3 files (1 waived, 2 in the baseline, 1 other file skipped).',
    );
  });

  it('does not call an incomplete check clean', () => {
    expect(text({ errors: [{ file: 'a.yaml', line: 3, message: 'Bad.' }] })).toBe(
      'a.yaml:3: error: Bad.\n\nIncomplete: 1 problem. No findings in 1 object.\n',
    );
  });

  it('names the flags that would decide unknown checks, unless they were given', () => {
    const { object } = findingWith();
    const unknown = ['cluster', 'cluster', 'rendering', 'nothing'].map((settledBy) => ({
      rule: 'r',
      object,
      needs: 'x',
      settledBy,
    }));
    expect(text({ unknown })).toContain(
      '4 checks are unknown: --cluster or --snapshot would decide 2; rendering first (--gitops, --helm, -k, flux envsubst) would decide 1; --show-unknown lists them.',
    );
    expect(text({ unknown }, { hasCluster: true })).not.toContain('--cluster');
    expect(text({ unknown }, { live: true, showUnknown: true })).toContain('r needs x\n\n4 checks are unknown.\n');
  });
});

it("escapes exactly Unicode's controls, line breaks and direction marks", () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const escaped = characters.filter((character) => printable(character) !== character);
  expect(escaped).toEqual(characters.filter((character) => /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/u.test(character)));
});
