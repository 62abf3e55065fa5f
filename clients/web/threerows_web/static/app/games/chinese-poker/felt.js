// Chinese Poker as it lies on a table: your cards large while you arrange them, everyone's alike otherwise.
import { Fan } from "../../cards/card.js";
import { who } from "../../table/narration.js";
import { prompt } from "../../table/outcome.js";
import { Clock, plateIn } from "../../table/plate.js";
import { h, html } from "../../ui.js";
import { listed } from "../../words.js";
import { Arranger } from "./arranger.js";
import { ThreeRows, rowsOf } from "./rows.js";
import { Settlement, ShownHands } from "./showdown.js";

/** @import { ChinesePokerPlay, ChinesePokerResult } from "../../../sdk/types.js" */
/** @typedef {import("../../table/scene.js").Scene<ChinesePokerPlay, ChinesePokerResult>} Scene */

/** @param {Scene} scene @param {number} seat */
function plate(scene, seat) {
  const { toAct, play, step } = scene;
  const setting = play.settings[seat];
  let note = toAct.includes(seat) ? "Arranging" : "Ready ✓";
  if (step.event.type === "hand_ended") note = "";
  if (setting?.surrender || setting?.declare) note = setting.surrender ? "Surrendered" : "Declared";
  // All share one deadline, so one clock is enough.
  return plateIn(scene, seat, note, seat === scene.view.seat);
}

/** @param {{scene: Scene, footer: unknown}} props */
export function Felt({ scene, footer }) {
  const { view, play, result, names, toAct, hand, legal } = scene;
  const seats = names.map((_, seat) => seat);

  if (result) {
    return html`<section class="felt chinese-poker showdown" key="showdown ${hand.number}" aria-label="The showdown">
      ${h(ShownHands, { result, play, names, heading: (seat) => plate(scene, seat) })}
      ${h(Settlement, { result, names, own: view.seat })}${footer}
    </section>`;
  }

  const dealt = view.seat !== null && legal.length > 0 && play.cards[view.seat];
  if (view.seat !== null && dealt) {
    return html`<section class="felt chinese-poker" key="arranging" aria-label="The table">
      <div class="opponents">
        ${seats
          .filter((seat) => seat !== view.seat)
          .map(
            (seat) => html`<div class=${toAct.includes(seat) ? "" : "ready"}>
          ${plate(scene, seat)}${h(Fan, { cards: Array(13).fill(null) })}
        </div>`,
          )}
      </div>
      ${h(Arranger, { key: hand.number, scene, dealt, plate: plate(scene, view.seat) })}
    </section>`;
  }

  const look = (/** @type {number} */ seat) => (toAct.includes(seat) ? "loose" : "");
  const waiting = prompt(
    `Waiting for ${listed(toAct.map((seat) => who(scene, seat)))}`,
    view.seat === null ? "You are watching. The cards stay hidden until the showdown." : "Your hand is set.",
    view.deadline && h(Clock, { connection: scene.connection, deadline: view.deadline }),
  );
  return html`<section class="felt chinese-poker" key="watching" aria-label="The table">
    <div class="hands" data-seats=${seats.length}>
      ${seats.map(
        (seat) => html`<div role="group" aria-label=${names[seat]}>
        ${plate(scene, seat)}
        ${h(ThreeRows, { rows: rowsOf(play.settings[seat], play.cards[seat]), class: look(seat) })}
      </div>`,
      )}
    </div>
    ${footer ?? waiting}
  </section>`;
}
