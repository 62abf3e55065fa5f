// An open-face table: your board large while you play, and everyone's alike otherwise.
import { Banner } from "../../table/alerts.js";
import { onlooking, who } from "../../table/narration.js";
import { classes, h, html } from "../../ui.js";
import { listed } from "../../words.js";
import { useDraft } from "./draft.js";
import { Seat, plate } from "./seat.js";
import { Showdown } from "./showdown.js";
import { Turn, waiting } from "./turn.js";

/** @import { Scene } from "./play.js" */

/** @param {{scene: Scene, footer: unknown}} props */
export function Felt({ scene, footer }) {
  const { view, play, result, names, hand, cursor } = scene;
  const draft = useDraft(scene);
  const inside = names.flatMap((_, seat) => (play.places[seat].fantasyland ? [seat] : []));

  let content;
  if (result) {
    const heading = (/** @type {number} */ seat, /** @type {unknown} */ note) => plate(scene, seat, note);
    content = [h(Showdown, { key: hand.number, result, names, own: view.seat, places: play.places, heading }), footer];
  } else if (view.seat !== null && !footer && !onlooking(scene)) {
    content = h(Turn, { scene, draft, seat: view.seat });
  } else {
    content = html`<div class="hands" data-seats=${names.length}>
        ${names.map((_, seat) => h(Seat, { key: seat, scene, seat, detailed: true }))}
      </div>
      ${footer ?? waiting(scene, onlooking(scene))}`;
  }

  const underWay = play.places.some(
    ({ rows, fantasyland }, seat) => (view.seat === null ? !fantasyland : seat === view.seat) && rows.flat().length,
  );
  const arriving = inside.length > 0 && cursor.mode === "present" && view.status === "playing" && !underWay;
  const rescue = "Time was nearly up, so your cards were set as they lay.";
  const rescued = draft.rescued && !draft.placed.length && !draft.sending && lastMoveWasOwn(scene);
  return html`
    <section class=${classes("felt open-face", inside.length && "fantasyland")}
        aria-label=${result ? "The showdown" : "The table"}>
      ${content}
      ${
        arriving &&
        html`<div class="arrival" key=${hand.number} aria-hidden="true">
          <p class="display">Fantasyland</p>
          <p>${listed(inside.map((seat) => `${who(scene, seat)}: ${play.places[seat].fantasyland} cards at once`))}</p>
        </div>`
      }
    </section>
    ${rescued && h(Banner, { key: draft.rescued, text: rescue })}`;
}

/** If the clock made it, another banner says so. @param {Scene} scene */
function lastMoveWasOwn({ log, view }) {
  const last = log.steps.findLast(({ event }) => event.type === "cards_set" && event.seat === view.seat)?.event;
  return last?.type === "cards_set" && !last.auto;
}
