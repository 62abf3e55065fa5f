// One player's moves at a time: what each was worth, and the best beside it.
import { Choice } from "../../parts/controls.js";
import { h, html, useState } from "../../ui.js";
import { signed } from "../../words.js";
import { cost, percent, placements, verdict } from "./words.js";

/** @import { MoveAnalysis, OpenFacePlay } from "../../../sdk/types.js" */
/** @import { Rows, Scene } from "./play.js" */

/** @param {{scene: Scene, moves: MoveAnalysis[]}} props */
export function Analysis({ scene: { view, names, hand, step, cursor }, moves }) {
  const [seat, choose] = useState(view.seat ?? 0);
  const own = moves.filter((move) => move.seat === seat);
  const shown = /** @type {OpenFacePlay} */ (hand.ended?.shown);

  /** @param {unknown} label @param {Rows} cards @param {number} value @param {(number | null | undefined)[]} chances */
  const line = (label, cards, value, chances) => html`<tr>
    <td>${label}${placements(cards)}</td>
    <td><b>${signed(value, 1)}</b></td>
    ${chances.map((chance) => html`<td>${percent(chance)}</td>`)}
  </tr>`;

  /** @param {MoveAnalysis} move @param {number} nth */
  const round = (move, nth) => {
    const made = hand.steps.find(({ event }) => event.seq === move.seq);
    if (made?.event.type !== "cards_set" || move.best.type !== "set_cards") return null;
    const found = verdict(move, names.length);
    const played = made.event.front ? made.event : (shown.boards[seat] ?? {});
    const best = html`<span class="fine">Best </span>`;
    return html`<tbody>
      <tr><th scope="rowgroup" colspan="4">
        <button aria-current=${made === step ? "step" : undefined} onClick=${() => cursor.visit(made.seq)}>
          ${shown.fantasyland[seat] ? "Fantasyland" : `Round ${nth + 1}`}
          ${move.exact && html`<span class="tag">exact</span>`}
          <span class=${found ? "loss" : "gain"}>${found ? `${found.name} −${cost(move).toFixed(1)}` : "Good"}</span>
        </button>
      </th></tr>
      ${line("", played, move.value, [move.foul, move.fantasyland])}
      ${cost(move) >= 0.05 && line(best, move.best, move.best_value, [move.best_foul, move.best_fantasyland])}
    </tbody>`;
  };

  const givenUp = own.reduce((sum, move) => sum + cost(move), 0);
  /** @type {[number, string][]} */
  const options = names.map((name, each) => [each, name]);
  const faultless = own.length > 0 && !own.some((move) => verdict(move, names.length));
  return html`
    ${h(Choice, { label: "Whose moves", options, value: seat, onChange: choose })}
    <p>${names[seat]} gave up <b>${givenUp.toFixed(1)}</b> expected points.${faultless && " No mistakes."}</p>
    <table class="rounds">
      <thead><tr>
        <th scope="col">Move</th><th scope="col">Points</th><th scope="col">Foul</th>
        <th scope="col" aria-label="Fantasyland" title="Fantasyland">★</th>
      </tr></thead>
      ${own.map(round)}
    </table>
    <p class="fine">
      Expected points from all opponents, with Fantasyland (★) counted at its worth, from what the player could see.
    </p>`;
}
