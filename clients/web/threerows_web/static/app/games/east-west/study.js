import { Chip } from "../../cards/card.js";
import { h, html, range } from "../../ui.js";
import { SIDES } from "./rows.js";

/** @import { EastWestPlay } from "../../../sdk/types.js" */

const side = (/** @type {number} */ seat) => range(3).map((row) => `${seat}.${row}`);

/** @param {Record<string, string[]>} cards @param {number} seat */
const isFull = (cards, seat) => side(seat).every((id) => cards[id]?.length === 4);

/** @type {import("../../study/position.js").Study} */
export const study = {
  fields: () => [
    { id: "board", label: "Board", where: "the board", size: 3 },
    ...SIDES.flatMap((name, seat) =>
      side(seat).map((id, row) => ({ id, label: `Row ${row + 1}`, where: `${name}'s row ${row + 1}`, size: 4 })),
    ),
  ],
  rows: ({ seat }) => side(seat),
  turn: ({ seat, cards }) => (isFull(cards, seat) ? { dealt: 0, set: 0 } : { dealt: 1, set: 1 }),
  whole: () => false,
  play: ({ cards }) => ({
    dealer: null,
    board: cards.board,
    rows: SIDES.map((_, seat) => side(seat).map((id) => cards[id])),
    drawn: cards.hand[0],
  }),
  from: (/** @type {EastWestPlay} */ { board, rows, drawn }) => ({
    seats: 2,
    atOnce: [0, 0],
    cards: {
      board,
      hand: drawn ? [drawn] : [],
      ...Object.fromEntries(rows.flatMap((own, seat) => side(seat).map((id, row) => [id, own[row]]))),
    },
  }),
  move: (rows) => ({ type: "place", card: rows.flat()[0], row: rows.findIndex((cards) => cards.length) }),
  added: (move) => range(3).map((row) => (move.type === "place" && move.row === row ? [move.card] : [])),
  next: ({ seat, cards }) => (isFull(cards, 1 - seat) ? null : 1 - seat),
  notation: (move) =>
    move.type === "place" && html`<span>${h(Chip, { card: move.card })} in row ${move.row + 1}</span>`,
  layout: (_, zone, heading) => html`<div class="zones across">
    <div>${heading(0)}${side(0).map(zone)}</div>${zone("board")}<div>${heading(1)}${side(1).map(zone)}</div>
  </div>`,
};
