// Chinese Poker as it lies on a table: your cards large while you arrange them, everyone's alike otherwise.
import { Fan } from "../../cards/card.js";
import { Banner } from "../../table/alerts.js";
import { Clock } from "../../table/clock.js";
import { onlooking, who } from "../../table/narration.js";
import { prompt } from "../../table/outcome.js";
import { plateIn } from "../../table/plate.js";
import { h, html } from "../../ui.js";
import { listed } from "../../words.js";
import { Arranger } from "./arranger.js";
import { useDraft } from "./draft.js";
import { ThreeRows, rowsOf } from "./rows.js";
import { Settlement, ShownHands } from "./showdown.js";

/** @import { ChinesePokerPlay, ChinesePokerResult } from "../../../sdk/types.js" */
/** @typedef {import("../../table/scene.js").Scene<ChinesePokerPlay, ChinesePokerResult>} Scene */

/** @param {Scene} scene @param {number} seat */
function plate(scene, seat) {
  const { toAct, play, step, log } = scene;
  const setting = play.settings[seat];
  let note = toAct.includes(seat) ? "Arranging" : "Ready ✓";
  const gone = log.resignations.some((event) => event.seat === seat && event.seq <= step.seq);
  if (step.event.type === "hand_ended" || gone) note = "";
  if (setting?.surrender || setting?.declare) note = setting.surrender ? "Surrendered" : "Declared";
  // All share one deadline, so one clock is enough.
  return plateIn(scene, seat, note, seat === scene.view.seat);
}

/** @param {{scene: Scene, footer: unknown}} props */
export function Felt({ scene, footer }) {
  const draft = useDraft(scene);
  const rescued = draft.rescued === scene.hand.number && !scene.legal.length && wasSetByPlayer(scene);
  const text = "Time was nearly up, so your rows were set as they stood.";
  return [felt(scene, draft, footer), rescued && h(Banner, { key: draft.rescued, text })];
}

/** @param {Scene} scene */
const wasSetByPlayer = ({ hand, view }) =>
  hand.events.some((event) => event.type === "hand_set" && event.seat === view.seat && !event.auto);

/** @param {Scene} scene @param {ReturnType<typeof useDraft>} draft @param {unknown} footer */
function felt(scene, draft, footer) {
  const { view, play, result, names, toAct, hand, legal } = scene;
  const seats = names.map((_, seat) => seat);

  if (result) {
    return html`<section class="felt chinese-poker showdown" key="showdown ${hand.number}" aria-label="The showdown">
      ${h(ShownHands, { result, play, names, heading: (seat, note) => plateIn(scene, seat, note) })}
      ${h(Settlement, { result, names, own: view.seat })}${footer}
    </section>`;
  }

  if (view.seat !== null && legal.length > 0) {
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
      ${h(Arranger, { key: hand.number, scene, draft, plate: plate(scene, view.seat) })}
    </section>`;
  }

  const look = (/** @type {number} */ seat) => (toAct.includes(seat) ? "loose" : "");
  const waiting = prompt(
    `Waiting for ${listed(toAct.map((seat) => who(scene, seat)))}`,
    `${onlooking(scene) || "Your hand is set."} The cards stay hidden until the showdown.`,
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
