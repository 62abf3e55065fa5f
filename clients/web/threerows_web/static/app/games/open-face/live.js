// The cards that the viewer has not seen, which may yet be dealt.
import { RANKS, SUITS, rankMark, spoken, written } from "../../cards/names.js";
import { classes, h, html } from "../../ui.js";
import { liveCards } from "./play.js";

/** @import { Scene } from "./play.js" */

const HIGH_FIRST = [...RANKS].reverse();

/** A suit to a line and a rank to a column, with how many of each are left. @param {{scene: Scene}} props */
export function LiveCards({ scene }) {
  const live = liveCards(scene.play, scene.view.seat);
  const count = (/** @type {string} */ mark) => live.filter((card) => card.includes(mark)).length;
  const cell = (/** @type {string} */ card) =>
    live.includes(card)
      ? html`<td><span class="suit-${card[1]}" role="img" aria-label=${spoken(card)}>${rankMark(card)}</span></td>`
      : html`<td />`;
  return html`
    <div class="cluster spread"><h2>Live cards</h2><span class="fine">${live.length} not yet seen</span></div>
    <table class="live-cards">
      <tbody>
        ${[...SUITS].map(
          (suit) => html`<tr>
            <th scope="row" aria-label="${count(suit)} ${spoken(`A${suit}`).split(" ").at(-1)}">
              ${written(`A${suit}`).slice(1)}<span class="fine">${count(suit)}</span>
            </th>
            ${HIGH_FIRST.map((rank) => cell(rank + suit))}
          </tr>`,
        )}
      </tbody>
      <tfoot><tr>
        <th scope="row" class="fine">Left</th>
        ${HIGH_FIRST.map(
          (rank) => html`<td class=${classes(!count(rank) && "quiet")}>
            <span class="unseen-text">${rankMark(rank)}: </span>${count(rank)}
          </td>`,
        )}
      </tr></tfoot>
    </table>`;
}

/** @param {{scene: Scene}} props */
export const Aside = ({ scene }) =>
  !scene.result && html`<section class="panel stack" aria-label="Live cards">${h(LiveCards, { scene })}</section>`;
