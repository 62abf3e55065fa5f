// A board as everyone else sees it: three rows with their empty places.
import { Card } from "../../cards/card.js";
import { tidied } from "../../cards/names.js";
import { classes, h, html, range } from "../../ui.js";
import { capitalised } from "../../words.js";
import { ROWS } from "../chinese-poker/rows.js";
import { SIZES, faceDown, faceUp, rowsIn } from "./play.js";

/** @import { OpenFacePlay, View } from "../../../sdk/types.js" */

/** @param {number} row @param {number} filled */
export const emptyPlaces = (row, filled) => range(SIZES[row] - filled).map(() => html`<span class="vacancy" />`);

/**
 * @param {object} props
 * @param {(string | null)[][]} props.rows
 * @param {unknown[]} [props.captions] A line under each row.
 * @param {unknown} [props.corner] Goes beside the front, which is the short row.
 * @param {readonly string[]} [props.fresh] The cards just set.
 * @param {string} [props.class]
 */
export function Board({ rows, captions, corner, fresh, class: extra }) {
  return html`<div class=${classes("three-rows open-board", extra)}>
    ${rows.map(
      (cards, row) => html`<div class=${ROWS[row]} role="group" aria-label=${capitalised(ROWS[row])}>
        <span class="fan">
          ${cards.includes(null) && cards.map(() => h(Card, { card: null }))}
          ${tidied(faceUp(cards)).map((card) => h(Card, { key: card, card, class: classes(fresh?.includes(card) && "fresh") }))}
          ${emptyPlaces(row, cards.length)}
        </span>
        ${captions && html`<p class="caption">${captions[row]}</p>`}
      </div>`,
    )}
    ${corner}
  </div>`;
}

/** Every board, small, from a spectator's view. @param {{view: View}} props */
export function Mini({ view }) {
  const { boards } = /** @type {OpenFacePlay} */ (view.play);
  return html`<div class="mini-hands" style=${{ "--seats": boards.length }}>
    ${boards.map((board) => h(Board, { rows: board ? rowsIn(board) : SIZES.map(faceDown) }))}
  </div>`;
}
