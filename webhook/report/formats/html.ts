import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { ReportContext } from '../context.ts';
import { describeCoverage } from '../coverage.ts';
import { drawFindings } from '../html/findings.ts';
import { drawGaps } from '../html/gaps.ts';
import { drawPlan } from '../html/plan.ts';
import { drawStorage } from '../html/storage.ts';
import type { Report } from '../report.ts';
import { VERSION } from '../tool.ts';
import { describeSummary } from '../wording.ts';
import { markup } from './markup.ts';

/** The build makes these from html/browser/. */
function asset(name: string): { readonly source: string; readonly hash: string } {
  const source = readFileSync(createRequire(import.meta.filename).resolve(`#page/${name}`), 'utf8');
  return { source, hash: `'sha256-${createHash('sha256').update(source).digest('base64')}'` };
}

function toneOf({ summary, errors, unchecked, unrendered }: Report): string {
  if (summary.errors + errors.length > 0) return 'error';
  return summary.warnings + unchecked.length + unrendered.length > 0 ? 'warning' : 'success';
}

/** One page that loads nothing, so that it can be mailed or attached to a ticket. */
export function formatHtml(report: Report, context: ReportContext): string {
  const [style, script] = [asset('style.css'), asset('main.js')];
  const findings = drawFindings(report, context);
  const gaps = drawGaps(report);
  const map = context.storageMap?.();
  const title = [context.title, context.subject].filter(Boolean).join(': ');
  const checked = markup`${report.volumes && drawPlan(report.volumes, context, findings)}${findings.list}`;
  const views = map
    ? markup`<nav><a href="#report">Findings (${report.findings.length})</a><a href="#storage">Storage map</a></nav>
<div class="view" id="report">${findings.list || markup`<p>No findings.</p>`}</div><div class="view" id="storage">${drawStorage(map, findings)}</div>`
    : checked;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${style.hash}; script-src ${script.hash}">
<title>${title}</title><style>${style}</style></head>
<body><header class="top"><h1>${title}</h1><div class="soft">${context.time && `${context.time.toUTCString()} · `}stowguard ${VERSION}</div>
<p class="verdict ${toneOf(report)}"><b>${describeSummary(report)}</b> ${describeCoverage(report, { ...context, verbose: true })}</p>
${gaps.links.length > 0 && markup`<div class="chips">${gaps.links}</div>`}</header>
<main><p class="verdict info" role="alert" hidden>What this link points at is not in this report. It may have been fixed.</p>${gaps.errors}${views}</main>${gaps.section}${findings.rules}
<script>${script}</script></body></html>
`.source;
}
