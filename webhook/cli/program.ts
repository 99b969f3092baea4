import { Command } from 'commander';
import { VERSION } from '../report/tool.ts';
import { declareRules } from './authoring/commands.ts';
import { declareAudit, declareFix, declareSnapshot, declareValidate } from './check/commands.ts';
import { command, lazily } from './declare.ts';
import { declareDoctor, declareExplain } from './diagnose/commands.ts';
import { declarePlan } from './plan/commands.ts';
import { declareServe } from './serve/commands.ts';

/** In the order of the help. */
const DECLARATIONS: ReadonlyMap<string, (program: Command) => void> = new Map([
  ['validate', declareValidate],
  ['plan', declarePlan],
  ['fix', declareFix],
  ['serve', declareServe],
  ['audit', declareAudit],
  ['snapshot', declareSnapshot],
  ['doctor', declareDoctor],
  ['explain', declareExplain],
  ['rules', declareRules],
]);

/**
 * Every run loads this file, so it imports declarations only, and each action through `lazily`. If `invoked` names a
 * command, the others are left out: declaring them takes as long as judging a small file.
 */
export function createProgram(invoked = ''): Command {
  const program = new Command('stowguard')
    .description('Stops Kubernetes storage mistakes that the API server accepts and that fail hours later.')
    .version(VERSION)
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', '\nExit status: 0 passed, 1 findings at or above --fail-on, 2 could not check.')
    .exitOverride();

  const only = DECLARATIONS.get(invoked);
  for (const declare of only ? [only] : DECLARATIONS.values()) declare(program);
  if (only) return program;

  command(program, 'examples', 'copy the examples here, and say where the manual and the chart are')
    .argument('[directory]', 'where to put them', 'examples')
    .action(lazily(async () => (await import('./packaged.ts')).copyExamples));

  command(program, 'completion', 'print a shell completion script')
    .addArgument(program.createArgument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(lazily(async () => (await import('./completion.ts')).completion));

  return program;
}
