// Every board with what each row won and paid, and how each pair of players settles.
import { classes, h, html } from "../../ui.js";
import { listed, signed, tone } from "../../words.js";
import { ROWS } from "../chinese-poker/rows.js";
import { Settlement, rowTally } from "../chinese-poker/showdown.js";
import { Board } from "./board.js";
import { royaltyBadge } from "./captions.js";
import { describe } from "./ranking.js";
import { Discards } from "./seat.js";

/** @import { OpenFaceResult } from "../../../sdk/types.js" */
/** @import { Place } from "./play.js" */

/**
 * A board that was set in Fantasyland is turned over row by row; the others have been face up all along.
 * @param {object} props
 * @param {OpenFaceResult} props.result
 * @param {string[]} props.names
 * @param {number | null} props.own
 * @param {Place[]} [props.places]
 * @param {(seat: number, note: unknown) => unknown} props.heading
 */
export function Showdown({ result, names, own, places, heading }) {
  const boards = result.seats.map((shown, seat) => {
    const fouled = shown.status === "fouled";
    const captions = ROWS.map((row, nth) => {
      const { name, royalty } = describe(nth, shown[row].cards);
      const tally = rowTally(result, seat, row);
      return html`<span title=${shown[row].label}>${name} ${!fouled && royaltyBadge(royalty)}</span>
        <b class=${tone(tally)} title="Rows won less rows lost">${signed(tally)}</b>`;
    });
    const points = result.points[seat];
    const earned = shown.fantasyland > 0 && html`<b class="stamp dream earned" aria-hidden="true">★</b>`;
    const corner = html`<b class="hand-result ${tone(points)}">
      ${signed(points)}<span class="unseen-text"> in this hand</span>
    </b>`;
    const hidden = seat !== own && places?.[seat].fantasyland;
    return html`<div class=${classes(hidden && "showdown")} role="group" aria-label=${names[seat]}>
      ${heading(seat, fouled ? html`<b class="stamp ruin">Foul</b>` : earned)}
      ${h(Board, { rows: ROWS.map((row) => shown[row].cards), captions, corner, class: shown.status })}
      ${places && h(Discards, { cards: places[seat].discards })}
    </div>`;
  });
  const onward = result.seats.flatMap(({ fantasyland }, seat) =>
    fantasyland ? [`${seat === own ? "you" : names[seat]}, with ${fantasyland} cards`] : [],
  );
  return html`<div class="hands" data-seats=${names.length}>${boards}</div>${
    onward.length > 0 && html`<p class="onward display" role="status">★ To Fantasyland: ${listed(onward)}</p>`
  }${h(Settlement, { result, names, own, spare: names.length < 4 })}`;
}

/** For the scorer. @param {{result: OpenFaceResult, names: string[]}} props */
export function Scored({ result, names }) {
  const heading = (/** @type {number} */ seat, /** @type {unknown} */ note) =>
    html`<div class="cluster"><h3 class="name">${names[seat]}</h3>${note}</div>`;
  return html`<section class="felt open-face" aria-label="The showdown">
    ${h(Showdown, { result, names, own: null, heading })}
  </section>`;
}
