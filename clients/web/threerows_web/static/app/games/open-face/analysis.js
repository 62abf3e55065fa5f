// One player's moves at a time: what each was worth, and the best beside it.
import { Choice } from "../../parts/controls.js";
import { fault, gradeWord, lossOf } from "../../parts/grades.js";
import { h, html, useState } from "../../ui.js";
import { percent, signed } from "../../words.js";
import { placements } from "./words.js";

/** @import { MoveAnalysis, OpenFacePlay } from "../../../sdk/types.js" */
/** @import { Scene } from "./play.js" */

/** @param {{scene: Scene, moves: MoveAnalysis[]}} props */
export function Analysis({ scene: { view, names, hand, step, cursor }, moves }) {
  // It follows the move on show, until the reader chooses otherwise at that move.
  const [chosen, setChosen] = useState({ seat: view.seat ?? 0, at: 0 });
  const mover = moves.find(({ seq }) => seq === step.event.seq)?.seat;
  const seat = chosen.at === step.seq ? chosen.seat : (mover ?? chosen.seat);
  const choose = (/** @type {number} */ seat) => setChosen({ seat, at: step.seq });
  const own = moves.filter((move) => move.seat === seat);
  const shown = /** @type {OpenFacePlay} */ (hand.ended?.shown);

  /** @param {unknown} label @param {unknown} cards @param {number} value @param {(number | null | undefined)[]} chances */
  const line = (label, cards, value, chances) => html`<tr>
    <td>${label}${cards}</td>
    <td><b>${signed(value, 1)}</b></td>
    ${chances.map((chance) => html`<td>${percent(chance)}</td>`)}
  </tr>`;

  /** @param {MoveAnalysis} move @param {number} nth */
  const round = (move, nth) => {
    const made = hand.steps.find(({ event }) => event.seq === move.seq);
    if (!made || move.move?.type !== "set_cards" || move.best.type !== "set_cards") return null;
    const [played, better] = [move.move, move.best].map((each) => placements(each, move.cards));
    const best = html`<span class="fine">Best </span>`;
    return html`<tbody>
      <tr><th scope="rowgroup" colspan="4">
        <button aria-current=${made === step ? "step" : undefined} onClick=${() => cursor.visit(made.seq)}>
          ${shown.fantasyland[seat] ? "Fantasyland" : `Round ${nth + 1}`}
          ${move.exact && html`<span class="tag">exact</span>`}
          <span>${gradeWord(move.grade)}${fault(move) && ` −${lossOf(move).toFixed(1)}`}</span>
        </button>
      </th></tr>
      ${line("", played, move.value, [move.foul, move.fantasyland])}
      ${lossOf(move) >= 0.05 && line(best, better, move.best_value, [move.best_foul, move.best_fantasyland])}
    </tbody>`;
  };

  const givenUp = own.reduce((sum, move) => sum + lossOf(move), 0);
  /** @type {[number, string][]} */
  const options = names.map((name, each) => [each, name]);
  const faultless = own.length > 0 && !own.some(fault);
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
      ✕ marks a discard.
    </p>`;
}
