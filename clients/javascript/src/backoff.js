// How long to wait before trying again.

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 5_000;

/**
 * Doubles up to a bound, with jitter so that a restarted server's clients do not all return at once.
 * @param {number} attempt
 */
export function pause(attempt) {
  return Math.min(FIRST_PAUSE * 2 ** attempt, LONGEST_PAUSE) * (0.5 + Math.random() / 2);
}

/**
 * @param {number} delay
 * @param {AbortSignal} [signal] Ends the wait early.
 * @returns {Promise<void>}
 */
export function sleep(delay, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : delay);
    signal?.addEventListener("abort", wake);
  });
}
