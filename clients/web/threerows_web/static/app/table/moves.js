// The moves of the hand on show, each a way to that moment.
import { html, typed, useLayoutEffect, useRef } from "../ui.js";

/** @import { Event as TableEvent } from "../../sdk/types.js" */
/** @import { Scene } from "./scene.js" */

/** Keeps the current line of a scrolling list in view, without moving the page. @param {unknown} current */
export function useScrollToCurrent(current) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const line = list.current?.querySelector("[aria-current]")?.closest("li, tr");
    if (list.current && line instanceof HTMLElement) {
      list.current.scrollTop = line.offsetTop - (list.current.clientHeight - line.offsetHeight) / 2;
    }
  }, [current]);
  return list;
}

/** @param {Scene} scene @param {TableEvent} event */
function entry({ game, names, analysis }, event) {
  if (event.type === "hand_ended") return html`<span class="quiet">${event.result ? "Showdown" : "Cut short"}</span>`;
  if (!("auto" in event)) return html`<span class="quiet">The deal</span>`;
  const judged = analysis?.find(({ seq }) => seq === event.seq);
  return html`
    <span class="name">${names[event.seat]}</span>
    ${event.auto && event.type !== "player_resigned" && html`<span class="tag" title="Made by the server">auto</span>`}
    ${event.type === "player_resigned" ? (event.auto ? "out of time" : "resigned") : game.notation(event, judged)}`;
}

/** @param {{scene: Scene}} props */
export function Moves({ scene }) {
  const { log, hand, step, cursor } = scene;
  const list = useScrollToCurrent(step.event.seq);
  const toHand = (/** @type {Event} */ event) => cursor.visit(log.hands[Number(typed(event)) - 1].steps[0].seq);
  return html`<section class="panel stack" aria-label="Moves">
    <div class="cluster spread">
      <h2>Moves</h2>
      ${
        log.hands.length > 1 &&
        html`<select aria-label="Jump to hand" value=${hand.number} onChange=${toHand}>
        ${log.hands.map(({ number }) => html`<option value=${number}>Hand ${number}</option>`)}
      </select>`
      }
    </div>
    <ol class="moves" ref=${list}>
      ${hand.steps.map(
        (each, index) => html`<li key=${each.event.seq}>
        <button aria-current=${each === step ? "step" : undefined} onClick=${() => cursor.visit(each.seq)}>
          <span class="number">${"auto" in each.event && index}</span>${entry(scene, each.event)}
        </button>
      </li>`,
      )}
    </ol>
  </section>`;
}
