// The three rows: the board in the middle, West's cards growing to its left and East's to its right.
import { Card } from "../../cards/card.js";
import { icon } from "../../parts/icons.js";
import { classes, h, html, range } from "../../ui.js";

/** @import { EastWestPlay, EastWestResult, View } from "../../../sdk/types.js" */

export const SIDES = ["West", "East"];
const SLOTS = 4;

/**
 * @param {object} props
 * @param {Pick<EastWestPlay, "board" | "rows">} props.play
 * @param {EastWestResult | null} [props.result]
 * @param {string | null} [props.marked] A card to point out.
 * @param {(seat: number, row: number) => unknown} [props.overlay] Laid over one side of a row.
 */
export function Rows({ play, result, marked, overlay }) {
  /** @param {number} seat @param {number} row */
  const side = (seat, row) => {
    const cards = play.rows[seat][row];
    const winner = result?.row_winners[row];
    const slots = range(SLOTS).map((slot) => {
      const card = cards[slot];
      const style = { "--slot": seat ? slot : SLOTS - 1 - slot };
      return card
        ? h(Card, { key: card, card, moves: true, style, class: classes(card === marked && "marked") })
        : html`<span key=${slot} class="slot" style=${style} />`;
    });
    const look = classes("side", seat ? "east" : "west", winner === seat && "won", winner === 1 - seat && "beaten");
    return html`<div class=${look}
        style=${{ "--next": seat ? cards.length : SLOTS - 1 - cards.length }} role="group" aria-label=${SIDES[seat]}>
      <div class="slots">${seat ? slots : slots.reverse()}${overlay?.(seat, row)}</div>
      <p class="hand-name">
        ${
          result &&
          html`<span>
          ${winner === seat && html`${icon("tick")}<span class="unseen-text">Takes the row: </span>`}
          ${winner === null && "Tied: "}${result.rows[seat][row].label}
        </span>`
        }
      </p>
    </div>`;
  };
  return html`<div class="rows">
    ${range(3).map(
      (row) => html`<div class="row" role="group" aria-label="Row ${row + 1}">
      ${side(0, row)}
      <div class="board-card" role="group" aria-label="Board">
        ${play.board[row] && h(Card, { key: play.board[row], card: play.board[row], moves: true })}
      </div>
      ${side(1, row)}
    </div>`,
    )}
  </div>`;
}

/** @param {{view: View}} props */
export const Mini = ({ view }) => h(Rows, { play: /** @type {EastWestPlay} */ (view.play) });
