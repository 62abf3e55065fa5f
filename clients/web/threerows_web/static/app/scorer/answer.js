// What the scorer says: who owes whom for this hand, and the evening's running total.
import { Confirm } from "../parts/controls.js";
import { h, html } from "../ui.js";
import { counted, signed, tone } from "../words.js";

/** Keeps the address a size that any server takes. */
export const MOST_HANDS = 200;

/** @typedef {(number | undefined)[]} Hand Points by column. Someone who sat it out has none. */

/** From text such as `3.-3_-1..1`. @param {string | null} text @returns {Hand[]} */
export const readHands = (text) =>
  (text ?? "")
    .split("_")
    .filter((hand) => /^(-?\d{1,5})?(\.(-?\d{1,5})?){1,39}$/.test(hand))
    .slice(0, MOST_HANDS)
    .map((hand) => hand.split(".").map((points) => (points ? Number(points) : undefined)));

/** @param {readonly Hand[]} hands */
export const writeHands = (hands) => hands.map((points) => points.join(".")).join("_") || null;

/** @param {{seats: number[], points: number}[]} debts @param {string[]} names */
export function debtList(debts, names) {
  const lines = debts
    .filter(({ points }) => points)
    .map(({ seats, points }) => {
      const [winner, loser] = points > 0 ? seats : [...seats].reverse();
      return html`<li>
        <b>${names[loser]}</b> owes ${counted(Math.abs(points), "point")} to <b>${names[winner]}</b>
      </li>`;
    });
  return lines.length ? html`<ul class="debts">${lines}</ul>` : html`<p>Nobody owes anything.</p>`;
}

/**
 * `current` is the hand on the sheet, once it is settled.
 * @param {{hands: Hand[], current?: Hand, names: string[], onChange: (hands: Hand[]) => void}} props
 */
export function RunningTotal({ hands, current, names, onChange }) {
  const all = current ? [...hands, current] : hands;
  const cell = (/** @type {number | undefined} */ points) =>
    points === undefined ? html`<td class="quiet">–</td>` : html`<td class=${tone(points)}>${signed(points)}</td>`;
  const total = (/** @type {number} */ seat) => all.reduce((sum, points) => sum + (points[seat] ?? 0), 0);
  /** @param {string} label @param {string} question @param {Hand[]} kept */
  const drop = (label, question, kept) =>
    h(Confirm, { label, question, class: "slim", onConfirm: () => onChange(kept) });
  return html`<section class="panel stack" aria-label="Running total">
    <h2>Running total</h2>
    <div class="score-sheet" tabindex="0"><table>
      <thead><tr>${["Hand", ...names].map((name) => html`<th scope="col"><span class="name" title=${name}>${name}</span></th>`)}</tr></thead>
      <tbody>
        ${all.map(
          (points, hand) => html`<tr>
            <th scope="row">${hand < hands.length ? hand + 1 : "Now"}</th>${names.map((_, seat) => cell(points[seat]))}
          </tr>`,
        )}
      </tbody>
      <tfoot><tr><th scope="row">Total</th>${names.map((_, seat) => cell(total(seat)))}</tr></tfoot>
    </table></div>
    <div class="cluster">
      ${drop(`Take back hand ${hands.length}`, "Yes, take it back", hands.slice(0, -1))}
      ${drop("Start again", "Yes, forget all hands", [])}
    </div>
  </section>`;
}
