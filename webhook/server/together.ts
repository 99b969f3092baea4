let turn: Promise<void> | undefined;

/**
 * Resolves, for all of its callers at once, when every socket that is ready has been read. Reviews then take each step
 * together, which finds that step's code in the processor's cache. A lone review waits only for the end of the turn.
 */
export function together(): Promise<void> {
  turn ??= new Promise((resolve) => {
    setImmediate(() => {
      turn = undefined;
      resolve();
    });
  });
  return turn;
}
