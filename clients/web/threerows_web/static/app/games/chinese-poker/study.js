import { html } from "../../ui.js";
import { capitalised } from "../../words.js";
import { rowsIn } from "../open-face/play.js";
import { placements } from "../open-face/words.js";
import { ROWS } from "./rows.js";

/** @import { ChinesePokerPlay } from "../../../sdk/types.js" */

export const rowsAt = (/** @type {number} */ seat) => ROWS.map((row) => `${seat}.${row}`);

/** @param {number} seat */
export const rowFields = (seat) =>
  ROWS.map((row, place) => ({
    id: rowsAt(seat)[place],
    label: capitalised(row),
    where: `seat ${seat + 1}'s ${row}`,
    size: place ? 5 : 3,
  }));

/** @type {import("../../study/position.js").Study} */
export const study = {
  fields: ({ seat }) => rowFields(seat),
  rows: ({ seat }) => rowsAt(seat),
  turn: () => ({ dealt: 13, set: 13 }),
  whole: () => true,
  play: ({ atOnce, seat, cards }) => ({
    cards: atOnce.map((_, each) => (each === seat ? cards.hand : null)),
    settings: atOnce.map(() => null),
  }),
  from: (/** @type {ChinesePokerPlay} */ { cards }, seat) => ({
    seats: cards.length,
    atOnce: cards.map(() => 0),
    cards: { hand: cards[seat] ?? [] },
  }),
  move: ([front, middle, back]) => ({ type: "arrange", front, middle, back }),
  added: (move) => rowsIn(move.type === "arrange" ? move : {}),
  next: () => null,
  notation: (move) => (move.type === "arrange" ? placements(move) : capitalised(move.type)),
  layout: ({ seat }, zone) => html`<div class="zones"><div>${rowsAt(seat).map(zone)}</div></div>`,
};
