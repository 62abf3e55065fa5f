// A position's moves, best first, each a link to the position after it.
import { gradeWord } from "../parts/grades.js";
import { html, useState } from "../ui.js";
import { percent, signed } from "../words.js";
import { STUDIES, addressOf, after, heldIn, identity } from "./position.js";

/** @import { BareMove, ValuedMove } from "../../sdk/types.js" */
/** @import { Position } from "./position.js" */

/**
 * @param {object} props
 * @param {Position} props.position
 * @param {ValuedMove[]} props.moves
 * @param {number} props.first How many to show at first.
 * @param {BareMove} [props.own] The reader's, which is shown wherever it comes.
 */
export function Ranking({ position, moves, first, own }) {
  const [all, setAll] = useState(false);
  const [study, held] = [STUDIES[position.game.id], heldIn(position)];
  const isOwn = (/** @type {BareMove} */ move) => own && identity(position, move) === identity(position, own);
  const chances = moves[0].foul !== undefined;
  const duel = position.game.id === "east-west";
  /** @param {ValuedMove} valued @param {number} place */
  const line = ({ move, value, grade, foul, fantasyland }, place) =>
    (all || place < first || isOwn(move)) &&
    html`<tr class=${isOwn(move) ? "own" : undefined}>
      <td>
        <a href=${addressOf("/analyse", after(position, move))} title="Try this move">${study.notation(move, held)}</a>
        <span class="fine">${place ? gradeWord(grade) : html`<b class="verdict good">Best</b>`}${isOwn(move) && " · Yours"}</span>
      </td>
      <td><b>${signed(value, 2)}</b></td>
      ${duel && html`<td>${percent((1 + value) / 2)}</td>`}
      ${chances && html`<td>${percent(foul)}</td><td>${percent(fantasyland)}</td>`}
    </tr>`;
  return html`
    <table class="ranking">
      <thead><tr>
        <th scope="col">Move</th><th scope="col">Points</th>${duel && html`<th scope="col">Wins</th>`}
        ${chances && html`<th scope="col">Foul</th><th scope="col" aria-label="Fantasyland" title="Fantasyland">★</th>`}
      </tr></thead>
      <tbody>${moves.map(line)}</tbody>
    </table>
    ${!all && moves.length > first && html`<button class="button slim bare" onClick=${() => setAll(true)}>Show all ${moves.length}</button>`}
    <p class="fine">
      ${moves[0].exact ? "Exact" : "Estimated"} points from all opponents${chances && ", with Fantasyland (★) at its worth"}.
      Press a move to try it.
    </p>`;
}
