/** Hooks have process groups of their own, which Ctrl-C does not reach. */
export async function untilInterrupted<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) process.on(signal, interrupt);
  return work(interruption.signal).finally(() => {
    for (const signal of signals) process.off(signal, interrupt);
  });
}
