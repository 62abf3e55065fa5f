// The clock: its face, its rule, and acting just before it runs out.
import { useTimeout } from "../hooks.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../ui.js";
import { countdown } from "../words.js";

/** @import { Table } from "../../sdk/threerows.js" */

export const MISSES_TO_FORFEIT = 3;
export const CLOCK_RULE =
  "When the clock runs out, a move is made for you. The third time in a row, you forfeit the match.";
export const RATED_CLOCK_RULE =
  "In a rated game, missing your first move forfeits at once, and a move made for you is only the first legal one.";
export const HURRY_SECONDS = 10;

/** A new connection needs a moment to learn the server's time. */
const SYNC_PAUSE = 750;

/**
 * Counts down on the server's time, whatever this device's clock says.
 * @param {{connection: Table, deadline: number}} props
 */
export function Clock({ connection, deadline }) {
  const [tick, setTick] = useState(0);
  useTimeout(() => setTick(tick + 1), 250, tick);
  const seconds = Math.max(0, Math.ceil((deadline - connection.now()) / 1000));
  return html`<span class=${classes("clock", seconds <= HURRY_SECONDS && "hurry")} role="timer" aria-label="Time left">
    ${countdown(seconds)}
  </span>`;
}

/**
 * Run the latest `action` once, `lead` milliseconds before the viewer's own clock runs out.
 * @param {Table} connection @param {number} lead @param {() => void} action
 */
export function useBeforeDeadline(connection, lead, action) {
  const current = useRef(action);
  current.current = action;
  const deadline = connection.view?.legal.length ? connection.view.deadline : null;
  useLayoutEffect(() => {
    if (!deadline) return;
    const check = () => {
      const left = deadline - lead - connection.now();
      if (left > 0) timer = setTimeout(check, left);
      else current.current();
    };
    let timer = setTimeout(check, SYNC_PAUSE);
    return () => clearTimeout(timer);
  }, [connection, deadline]);
}
