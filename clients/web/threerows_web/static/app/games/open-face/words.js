// Open-face moves in words and in chips, and what the analysis says of them.
import { Chip } from "../../cards/card.js";
import { byRank, spoken, written } from "../../cards/names.js";
import { fault, gradeMark, gradeWord, lossOf } from "../../parts/grades.js";
import { h, html } from "../../ui.js";
import { capitalised, listed, percent, signed } from "../../words.js";
import { ROWS } from "../chinese-poker/rows.js";
import { BOARD_SIZE, rowsIn } from "./play.js";

/** @import { Event, MoveAnalysis } from "../../../sdk/types.js" */
/** @import { Rows, Scene } from "./play.js" */

/** @param {Rows} move @param {(card: string) => string} name */
const inWords = (move, name) =>
  rowsIn(move)
    .flatMap((cards, row) => (cards.length ? [`${listed(cards.map(name))} in the ${ROWS[row]}`] : []))
    .join("; ");

/** @param {Event} event @param {(seat: number) => string} who */
export function tell(event, who) {
  if (event.type === "button_placed") {
    const inside = event.fantasyland.map((count, seat) => count && ` Fantasyland, ${count} cards: ${who(seat)}.`);
    return `Button: ${who(event.button)}.${inside.filter(Boolean).join("")}`;
  }
  if (event.type === "cards_dealt" && event.cards) return `You were dealt ${listed(event.cards.map(spoken))}.`;
  if (event.type !== "cards_set") return undefined;
  return `${who(event.seat)} set ${event.front ? inWords(event, spoken) : "a board face down"}.`;
}

/** @param {Event} event */
export function madeForYou(event) {
  if (event.type !== "cards_set") return undefined;
  return rowsIn(event).flat().length === BOARD_SIZE ? "your board was set" : `you set ${inWords(event, written)}`;
}

/** @param {string} name @param {string} mark @param {readonly string[]} cards */
const group = (name, mark, cards) =>
  cards.length > 0 &&
  html`<span class=${mark === "✕" ? "thrown" : undefined}>
    <span class="fine" role="img" aria-label=${name} title=${capitalised(name)}>${mark}</span>
    ${[...cards].sort(byRank).map((card) => h(Chip, { card }))}
  </span>`;

/**
 * The cards of a move, each row's after its initial, and then any of those `held` that it discards.
 * @param {Rows} move @param {readonly string[]} [held]
 */
export function placements(move, held = []) {
  const rows = rowsIn(move);
  const thrown = held.filter((card) => !rows.flat().includes(card));
  return html`<span class="placements">
    ${rows.map((cards, row) => group(ROWS[row], capitalised(ROWS[row][0]), cards))}${group("discard", "✕", thrown)}
  </span>`;
}

/** @param {Event} event @param {MoveAnalysis} [judged] */
export function notation(event, judged) {
  if (event.type !== "cards_set") return null;
  const whole = !event.front || rowsIn(event).flat().length === BOARD_SIZE;
  return [judged && gradeMark(judged), whole ? html`<span class="quiet">Fantasyland board</span>` : placements(event)];
}

/** @param {Scene} scene */
export function remark({ names, step, analysis }) {
  const move = analysis?.find(({ seq }) => seq === step.event.seq);
  if (move?.best.type !== "set_cards" || move.move?.type !== "set_cards") return null;
  const chances = `foul ${percent(move.foul)}, Fantasyland ${percent(move.fantasyland)}`;
  const played = html`<bdi>${names[move.seat]}</bdi> played ${placements(move.move, move.cards)}`;
  const worth = html`${played} Worth ${signed(move.value, 1)}: ${chances}.`;
  if (!fault(move)) return html`${worth} No move was much better.`;
  return html`${gradeWord(move.grade)}. ${worth} Better by ${lossOf(move).toFixed(1)}: ${placements(move.best, move.cards)}`;
}
