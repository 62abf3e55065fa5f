// For each seat, the best arrangement beside the one played.
import { gradeWord } from "../../parts/grades.js";
import { h, html } from "../../ui.js";
import { capitalised, signed } from "../../words.js";
import { ThreeRows, rowsOf } from "./rows.js";

/** @import { ChinesePokerPlay, MoveAnalysis } from "../../../sdk/types.js" */
/** @import { Scene } from "./felt.js" */

const WORTH_SHOWING = 0.005;

/** @param {{scene: Scene, moves: MoveAnalysis[]}} props */
export function Analysis({ scene: { hand, names, view }, moves }) {
  const shown = /** @type {ChinesePokerPlay} */ (hand.ended?.shown);
  const order = (/** @type {MoveAnalysis} */ { seat }) => (seat === view.seat ? -1 : seat);
  const compare = (/** @type {MoveAnalysis} */ { seat, value, best, best_value, grade }) => {
    const setting = shown.settings[seat];
    const played = rowsOf(setting, shown.cards[seat]);
    const ideal = rowsOf(best.type === "arrange" ? best : null, best.type === "declare" ? shown.cards[seat] : null);
    const moved =
      best.type === "arrange" && setting?.front
        ? ideal.flatMap((cards, row) => cards.filter((card) => !played[row].includes(card)))
        : [];
    const givenUp = best_value - value;
    const did = setting?.surrender ? "Surrendered" : setting?.declare ? "Declared" : "Played";
    return html`<details class="comparison" open=${givenUp >= WORTH_SHOWING || seat === view.seat}>
      <summary>
        <span class="name">${names[seat]}</span>
        ${
          givenUp < WORTH_SHOWING
            ? html`<span class="gain">
          Best play</span>`
            : html`<span>${gradeWord(grade)} <span class="quiet">Gave up ${givenUp.toFixed(2)}</span></span>`
        }
      </summary>
      <div class="felt pair">
        <div><p class="fine">${did} <b>${signed(value, 2)}</b></p>${h(ThreeRows, { rows: played })}</div>
        <div>
          <p class="fine">
            ${best.type === "arrange" ? "Best" : capitalised(best.type)} <b>${signed(best_value, 2)}</b>
          </p>
          ${h(ThreeRows, { rows: ideal, marked: moved })}
        </div>
      </div>
    </details>`;
  };
  return html`
    ${[...moves].sort((a, b) => order(a) - order(b)).map(compare)}
    <p class="fine">
      Expected points against good opponents, without seeing their cards. Outlined cards belong in another row.
    </p>`;
}
