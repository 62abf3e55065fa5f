// Everyone's rows, and how each pair of players settles. The style sheet times the turning over: back, middle, front.
import { classes, h, html, useState } from "../../ui.js";
import { signed, spelled, tone } from "../../words.js";
import { ROWS, ThreeRows, rowsOf } from "./rows.js";

/** @import { ChinesePokerPlay, ChinesePokerResult } from "../../../sdk/types.js" */

/** @typedef {Pick<ChinesePokerResult, "points" | "pairs">} Settled */

/** On a smaller screen the grid starts folded, so that the cards and the result fit. */
const ROOMY = "(min-width: 621px)";

/**
 * How `seat` did against `other`: a pair's numbers are its first seat's.
 * @param {Settled} result
 * @param {number} seat
 * @param {number} other
 */
function against(result, seat, other) {
  const pair = result.pairs.find(({ seats }) => seats.includes(seat) && seats.includes(other));
  const sign = seat < other ? 1 : -1;
  return {
    points: sign * (pair?.points ?? 0),
    items: (pair?.items ?? []).map((item) => ({ ...item, points: sign * item.points })),
  };
}

/** Rows won less rows lost. @param {Settled} result @param {number} seat @param {typeof ROWS[number]} row */
export const rowTally = (result, seat, row) =>
  result.pairs
    .filter((pair) => pair.seats.includes(seat) && pair[row] !== null)
    .reduce((sum, pair) => sum + (pair[row] === seat ? 1 : -1), 0);

/**
 * @param {{
 *   result: ChinesePokerResult, play: ChinesePokerPlay, names: string[],
 *   heading: (seat: number, note: unknown) => unknown
 * }} props
 */
export function ShownHands({ result, play, names, heading }) {
  return html`<div class="hands" data-seats=${names.length}>
    ${result.seats.map((shown, seat) => {
      const captions = ROWS.map((row) => {
        const tally = rowTally(result, seat, row);
        return shown[row] && html`<span>${shown[row].label}</span><b class=${tone(tally)}>${signed(tally)}</b>`;
      });
      const rows = rowsOf(play.settings[seat], play.cards[seat]);
      const stamp = shown.status !== "arranged" && spelled(shown.natural ?? shown.status);
      const points = result.points[seat];
      const gained = html`<b class="hand-result ${tone(points)}">
        ${signed(points)}<span class="unseen-text"> in this hand</span>
      </b>`;
      return html`<div role="group" aria-label=${names[seat]}>
        ${heading(seat, stamp && html`<b class="stamp">${stamp}</b>`)}
        ${h(ThreeRows, { rows, captions, corner: gained, class: shown.status })}
      </div>`;
    })}
  </div>`;
}

/**
 * The grid of every pair, and where one seat's points came from. With `spare` room, those show while the grid is folded.
 * @param {{result: Settled, names: string[], own: number | null, spare?: boolean}} props
 */
export function Settlement({ result, names, own, spare }) {
  const [chosen, choose] = useState(own ?? 0);
  const seat = Math.min(chosen, names.length - 1);
  const cell = (/** @type {number} */ points) => html`<td class=${tone(points)}>${signed(points)}</td>`;
  const [open] = useState(matchMedia(ROOMY).matches);
  const items = () => h(Items, { result, names, seat });
  return html`<details class="reckoning" open=${open}><summary>Who pays whom</summary><div class="settlement">
    <table aria-label="Points won from each player">
      <thead><tr>
        <th scope="col">Against</th>
        ${names.map((name) => html`<th scope="col"><span class="name" title=${name}>${name}</span></th>`)}
        <th scope="col">Points</th>
      </tr></thead>
      <tbody>
        ${names.map(
          (name, line) => html`<tr class=${classes(line === seat && "chosen")} onClick=${() => choose(line)}>
          <th scope="row"><button class="name" aria-pressed=${line === seat} title="Itemise">${name}</button></th>
          ${names.map((_, other) =>
            other === line
              ? html`<td class="quiet">
            ·
          </td>`
              : cell(against(result, line, other).points),
          )}
          ${cell(result.points[line])}
        </tr>`,
        )}
      </tbody>
    </table>
    ${items()}
  </div></details>${spare && !open && items()}`;
}

/** @param {{result: Settled, names: string[], seat: number}} props */
function Items({ result, names, seat }) {
  return html`<ul class="items" aria-label="Where the points of ${names[seat]} came from">
      ${names.map((name, other) => {
        if (other === seat) return null;
        const { points, items } = against(result, seat, other);
        return html`<li>
          <p><span class="name">${names[seat]} v ${name}</span><b class=${tone(points)}>${signed(points)}</b></p>
          <p class="fine">
            ${items.map((item) => html`<span>${item.label} ${signed(item.points)} </span>`)}
            ${!items.length && "Nothing to pay"}
          </p>
        </li>`;
      })}
  </ul>`;
}
