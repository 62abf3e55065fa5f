// Stepping and playing through the log, in both directions.
import { useKeys, useTimeout } from "../hooks.js";
import { icon } from "../parts/icons.js";
import { classes, html, typed, useRef } from "../ui.js";

/** @import { IconName } from "../parts/icons.js" */
/** @import { Scene } from "./scene.js" */

const STEP_PAUSE = 900;
const SHOWDOWN_PAUSE = 3500;

/** @param {{scene: Scene}} props */
export function Timeline({ scene }) {
  const { log, step, hand, cursor, result, view } = scene;
  const { direction } = cursor;
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  const place = log.steps.indexOf(step);
  const last = log.steps.length - 1;
  const within = (/** @type {number} */ index) => Math.max(0, Math.min(last, index));

  const jump = (/** @type {number} */ index, way = 0) => cursor.go(log.steps[within(index)].seq, way);
  const jumpHand = (/** @type {number} */ by) => {
    const other = log.hands[hand.number - 1 + by];
    jump(other ? log.steps.indexOf(other.steps[0]) : by * Infinity);
  };
  const toggle = (/** @type {number} */ way) => {
    if (direction === way) jump(place);
    else jump(within(place + way) === place ? last - place : place + way, way); // from an end, start over
  };
  const playOn = () => jump(place + direction, within(place + 2 * direction) === place + 2 * direction ? direction : 0);
  useTimeout(direction ? playOn : null, result ? SHOWDOWN_PAUSE : STEP_PAUSE, `${place} ${direction}`);

  const playing = view.status === "playing" && view.seat !== null && !view.seats[view.seat]?.resigned;
  // In mid-game a stray key must not take the table away: only the timeline's own controls do.
  const deliberate = (/** @type {() => void} */ action) => () => {
    if (!playing || cursor.mode !== "present" || panel.current?.contains(document.activeElement)) action();
  };
  useKeys({
    ArrowLeft: deliberate(() => jump(place - 1)),
    ArrowRight: () => jump(place + 1),
    Home: deliberate(() => jump(0)),
    End: () => jump(last),
    "[": deliberate(() => jumpHand(-1)),
    "]": () => jumpHand(1),
    p: deliberate(() => toggle(1)),
    b: deliberate(() => toggle(-1)),
  });

  /**
   * @param {IconName} name
   * @param {string} label
   * @param {string} key
   * @param {() => void} action
   * @param {boolean} idle
   */
  const button = (
    name,
    label,
    key,
    action,
    idle,
  ) => html`<button class=${classes("button bare", key === "B" && "mirrored")}
    aria-label=${label} title="${label} (${key})" aria-keyshortcuts=${key} aria-disabled=${idle}
    onClick=${action}>${icon(name)}</button>`;
  /** @param {number} way @param {string} label @param {string} key */
  const player = (way, label, key) =>
    button(direction === way ? "pause" : "play", direction === way ? "Pause" : label, key, () => toggle(way), !last);
  return html`<section class="panel timeline" aria-label="Timeline" data-repeats ref=${panel}>
    <div>
      ${button("first", "To the start", "Home", () => jump(0), place === 0)}
      ${player(-1, "Play backwards", "B")}
      ${button("back", "Step back", "ArrowLeft", () => jump(place - 1), place === 0)}
      ${button("forward", "Step forward", "ArrowRight", () => jump(place + 1), place === last)}
      ${player(1, "Play forwards", "P")}
      ${button("last", "To the end", "End", () => jump(last), place === last)}
    </div>
    <input type="range" min="0" max=${last} value=${place} aria-label="Moment"
      aria-valuetext="Hand ${hand.number}, step ${hand.steps.indexOf(step) + 1} of ${hand.steps.length}"
      style=${{ "--done": `${last ? (100 * place) / last : 0}%` }}
      onInput=${(/** @type {Event} */ event) => jump(Number(typed(event)))} />
  </section>`;
}
