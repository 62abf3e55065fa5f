// The cards and their timeline: what every way of watching a table has in common.
import { useAnswer } from "../hooks.js";
import { DOUBLE_PRESS } from "../slips.js";
import { h, html, useLayoutEffect, useMemo, useRef } from "../ui.js";
import { showCards, useCursor } from "./cursor.js";
import { readLog } from "./log.js";
import { narration } from "./narration.js";
import { Outcome } from "./outcome.js";
import { handAt, sceneOf } from "./scene.js";
import { Timeline } from "./timeline.js";

/** @import { TableProps } from "./page.js" */
/** @import { Scene } from "./scene.js" */

/** Where the keyboard goes when its control has gone: the first of these that there is. */
const NEXT_FOCUS = ["[data-first-focus]", ".prompt .primary", ".prompt"];

/**
 * The moment on show of a table whose play has started. `problem` is why there is no analysis.
 * @param {TableProps} table
 * @param {{reveal?: boolean, analysing?: boolean}} [review]
 */
export function useScene({ connection, view, game }, { reveal = false, analysing = false } = {}) {
  const { events } = connection;
  const log = useMemo(() => readLog(events, view.seats.length), [events, events.length]);
  const cursor = useCursor(view, log);
  const { number, ended } = handAt(log, cursor.seq);
  const { value: analysis, problem } = useAnswer(
    analysing && ended ? (client, signal) => client.analysis(view.table, { hand: number, signal }) : null,
    [number],
    { delay: 150 }, // scrubbing through a match should not order an analysis of every hand
  );
  return { scene: sceneOf({ connection, view, game, log, cursor, analysis }, reveal), problem };
}

/**
 * Run `effect` when `cause` has changed, but not at first.
 * @param {() => void | (() => void)} effect @param {string} cause
 */
function useChange(effect, cause) {
  const first = useRef(true);
  useLayoutEffect(() => {
    if (!first.current) return effect();
    first.current = false;
  }, [cause]);
}

/** @param {{scene: Scene}} props */
export function Stage({ scene }) {
  const { view, game, cursor, legal } = scene;
  const stage = useRef(/** @type {HTMLElement | null} */ (null));
  const phase = `${view.status} ${view.hand} ${cursor.mode === "showdown"}`;

  useChange(() => {
    if (view.seat === null) return;
    if (cursor.mode !== "past" && !document.activeElement?.matches("input, textarea")) showCards();
    // The table has moved on by itself, perhaps just as a finger came down on the button that was there.
    const element = stage.current;
    element?.toggleAttribute("data-settling", true);
    const timer = setTimeout(() => element?.removeAttribute("data-settling"), DOUBLE_PRESS);
    return () => clearTimeout(timer);
  }, phase);

  useChange(
    () => {
      if (!document.hasFocus() || !document.activeElement?.matches("body, main, .prompt")) return;
      const next = NEXT_FOCUS.map((selector) => stage.current?.querySelector(selector)).find(Boolean);
      if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    },
    `${phase} ${cursor.mode} ${legal.length > 0} ${Boolean(scene.result)} ${scene.log.resignations.length}`,
  );

  const inPlay = cursor.mode === "present" && view.status === "playing";
  return html`<div class="stage" ref=${stage}>
    ${h(game.Felt, { scene, footer: inPlay ? null : h(Outcome, { scene }) })}
    ${h(Timeline, { scene })}
    <p class="unseen-text" role="status">${narration(scene)}</p>
  </div>`;
}
