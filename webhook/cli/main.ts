import { EXIT } from './exit.ts';
import { reportFailure } from './output/failure.ts';
import { createProgram } from './program.ts';

// `stowguard ... | head` closes the pipe early. That is the reader's choice, and leaves the verdict as it is.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout) reportFailure(error);
    process.exit(EXIT.couldNotCheck);
  });
}

// Node's own status for a crash is 1, which would read as "there are findings".
process.on('uncaughtException', (error) => process.exit(reportFailure(error)));

createProgram(process.argv[2])
  .parseAsync()
  .catch((error: unknown) => {
    // Not process.exit(), which would drop output that a pipe has not read yet.
    process.exitCode = reportFailure(error);
  });
