// Open-face moves in words and in chips, and what the analysis says of them.
import { Chip } from "../../cards/card.js";
import { byRank, spoken, written } from "../../cards/names.js";
import { h, html } from "../../ui.js";
import { capitalised, listed, signed } from "../../words.js";
import { ROWS } from "../chinese-poker/rows.js";
import { BOARD_SIZE, rowsIn } from "./play.js";

/** @import { Event, MoveAnalysis } from "../../../sdk/types.js" */
/** @import { Rows, Scene } from "./play.js" */

/** By the expected points given up, for each opponent. Less than the last may be only the estimate's error. */
const VERDICTS = [
  { from: 2.5, name: "Blunder", mark: "??" },
  { from: 1, name: "Mistake", mark: "?" },
  { from: 0.3, name: "Inaccuracy", mark: "?!" },
];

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

/** The cards of a move, each row's after its initial. @param {Rows} move */
export const placements = (move) =>
  html`<span class="placements">${rowsIn(move).map(
    (cards, row) =>
      cards.length > 0 &&
      html`<span>
        <span class="fine" role="img" aria-label=${ROWS[row]}>${capitalised(ROWS[row][0])}</span>
        ${cards.sort(byRank).map((card) => h(Chip, { card }))}
      </span>`,
  )}</span>`;

/** @param {Event} event */
export function notation(event) {
  if (event.type !== "cards_set") return null;
  const whole = !event.front || rowsIn(event).flat().length === BOARD_SIZE;
  return whole ? html`<span class="quiet">Fantasyland board</span>` : placements(event);
}

/** @param {MoveAnalysis} move */
export const cost = (move) => Math.max(0, move.best_value - move.value);

/** @param {MoveAnalysis} move @param {number} seats */
export const verdict = (move, seats) => VERDICTS.find(({ from }) => cost(move) >= from * (seats - 1));

/** @param {number | null | undefined} chance */
export const percent = (chance) => `${Math.round(100 * (chance ?? 0))}%`;

/** @param {Scene} scene */
export function remark({ names, step, analysis }) {
  const move = analysis?.find(({ seq }) => seq === step.event.seq);
  if (move?.best.type !== "set_cards") return null;
  const worth = `Worth ${signed(move.value, 1)}: foul ${percent(move.foul)}, Fantasyland ${percent(move.fantasyland)}.`;
  const found = verdict(move, names.length);
  if (!found) return `${worth} No move was much better.`;
  return html`<b>${found.name}. </b>${worth} Better by ${cost(move).toFixed(1)}: ${placements(move.best)}`;
}
