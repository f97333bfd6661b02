/** Node fires a timer at once if its delay is longer. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
