// What is said of a row as it grows.
import { html } from "../../ui.js";
import { faceUp } from "./play.js";
import { describe, earnsFantasyland } from "./ranking.js";

/** @import { Place, Scene } from "./play.js" */

/** @param {number} points */
export const royaltyBadge = (points) =>
  points > 0 && html`<b class="royalty" title="Royalty"><span class="unseen-text">, royalty </span>+${points}</b>`;

/**
 * Each row's name and royalty, and a star where it earns Fantasyland. A board that must foul earns nothing.
 * @param {Scene} scene @param {Pick<Place, "rows" | "fantasyland">} place @param {boolean} doomed
 */
export function captionsOf({ view, play }, { rows, fantasyland }, doomed) {
  const offered = !doomed && "fantasyland" in view.options && view.options.fantasyland !== "none";
  const middleStays = play.variant.middleStays || ("middle_stays" in view.options && view.options.middle_stays);
  return rows.map(faceUp).map((cards, row) => {
    const { name, royalty } = describe(row, cards);
    const earns = offered && earnsFantasyland(row, cards, fantasyland > 0, middleStays);
    const label = fantasyland ? "Stays in Fantasyland" : "Earns Fantasyland";
    const star = earns && html`<span class="star" role="img" aria-label=${label} title=${label}>★</span>`;
    return html`<span>${name}</span><span class="earnings">${star}${!doomed && royaltyBadge(royalty)}</span>`;
  });
}
