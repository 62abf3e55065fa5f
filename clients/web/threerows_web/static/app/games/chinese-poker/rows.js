// Thirteen cards as a front, a middle and a back.
import { Card } from "../../cards/card.js";
import { byRank, tidied } from "../../cards/names.js";
import { classes, h, html } from "../../ui.js";
import { capitalised } from "../../words.js";

/** @import { ChinesePokerOptions, ChinesePokerPlay, Rank, Setting, View } from "../../../sdk/types.js" */

export const ROWS = /** @type {const} */ (["front", "middle", "back"]);

/**
 * @template T
 * @param {readonly T[]} cards
 */
export const inRows = (cards) => [cards.slice(0, 3), cards.slice(3, 8), cards.slice(8)];

/**
 * The row that outranks the one behind it, if any. Only a warning: the server decides.
 * @param {Rank[]} ranks
 * @param {Partial<ChinesePokerOptions>} options
 */
export function foulingRow([front, middle, back], options) {
  if (middle.strength > back.strength || (middle.strength === back.strength && !options.equal_rows)) return 1;
  return front.strength >= middle.strength ? 0 : null;
}

/** Front to back; none for a surrender. @param {Setting} setting */
export const cardsOf = (setting) => setting.declare ?? ROWS.flatMap((row) => setting[row] ?? []);

/**
 * The rows of a setting, or of the `dealt` cards where it has none.
 * @param {Setting | null} setting
 * @param {readonly string[] | null} [dealt]
 */
export function rowsOf(setting, dealt) {
  if (setting?.front) return ROWS.map((row) => tidied(setting[row] ?? []));
  const loose = setting?.declare ?? dealt;
  return inRows(loose ? [...loose].sort(byRank) : Array(13).fill(null));
}

/**
 * @param {object} props
 * @param {(string | null)[][]} props.rows
 * @param {unknown[]} [props.captions] A line under each row.
 * @param {unknown} [props.corner] For the gap beside the front.
 * @param {string[]} [props.marked] Cards to point out.
 * @param {string} [props.class]
 */
export function ThreeRows({ rows, captions, corner, marked, class: extra }) {
  return html`<div class=${classes("three-rows", extra)}>
    ${rows.map(
      (cards, row) => html`<div class=${ROWS[row]} role="group" aria-label=${capitalised(ROWS[row])}>
      <span class="fan">
        ${cards.map((card) => h(Card, { card, class: classes(card && marked?.includes(card) && "marked") }))}
      </span>
      ${captions && html`<p class="caption">${captions[row]}</p>`}
    </div>`,
    )}
    ${corner}
  </div>`;
}

/** @param {{view: View}} props */
export function Mini({ view }) {
  const { settings, cards } = /** @type {ChinesePokerPlay} */ (view.play);
  return html`<div class="mini-hands" style=${{ "--seats": cards.length }}>
    ${settings.map((setting, seat) =>
      h(ThreeRows, { rows: rowsOf(setting, cards[seat]), class: view.to_act.includes(seat) ? "loose" : "" }),
    )}
  </div>`;
}
