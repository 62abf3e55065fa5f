// Who stands where.
import { classes, html } from "../ui.js";
import { signed } from "../words.js";
import { namesIn, ordinal, pointsText } from "./wording.js";

/** @import { Standing, TournamentView } from "../../sdk/types.js" */

const MOST_ON_A_STEP = 4;

/** @param {number} points */
const inPoints = (points) => `${pointsText(points)} ${points > 1 || !points ? "points" : "point"}`;

/** @param {Standing} line @param {Map<string, string>} names */
export const entrantName = ({ player, bot, program, withdrawn, disqualified }, names) => html`
  ${bot ? html`<bdi class="name">${names.get(player)}</bdi>` : html`<a class="name" href="/p/${player}"><bdi>${names.get(player)}</bdi></a>`}
  ${program && html` <span class="tag">Program</span>`}${withdrawn && html` <span class="tag">${disqualified ? "Disqualified" : "Withdrawn"}</span>`}`;

/**
 * `extra` fills a last column.
 * @param {{view: TournamentView, lines: readonly Standing[], own?: string, extra?: (line: Standing) => unknown}} props
 */
export function Standings({ view, lines, own, extra }) {
  const names = namesIn(view);
  return html`<table class="standings" aria-label="Standings">
    <thead>
      <tr>
        ${["#", "Player", "Points", "Tiebreak", "Score"].map((title) => html`<th scope="col">${title}</th>`)}
        ${extra && html`<td></td>`}
      </tr>
    </thead>
    <tbody>
      ${lines.map(
        (line) => html`<tr key=${line.player} class=${classes(line.player === own && "own")}>
          <td class="quiet">${line.placed ? line.place : "–"}</td>
          <th scope="row">${entrantName(line, names)}</th>
          <td><b>${pointsText(line.points)}</b></td>
          <td class="quiet">${pointsText(line.tiebreak)}</td>
          <td class="quiet">${signed(line.score)}</td>
          ${extra && html`<td>${extra(line)}</td>`}
        </tr>`,
      )}
    </tbody>
  </table>`;
}

/** Those who share a place share its step. @param {{view: TournamentView}} props */
export function Podium({ view }) {
  const names = namesIn(view);
  const steps = new Map(view.podium.map((line) => [line.place, line]));
  const onStep = (/** @type {Standing} */ { place }) => {
    const all = view.standings.filter((line) => line.placed && line.place === place);
    const shown = all.slice(0, MOST_ON_A_STEP).map((line) => names.get(line.player));
    const more = all.length > shown.length && html`<span>and ${all.length - shown.length} more</span>`;
    return [...shown.map((name) => html`<bdi class="name display">${name}</bdi>`), more];
  };
  return html`<ol class="podium" aria-label="Podium">
    ${[...steps.values()].map(
      (line) => html`<li data-place=${line.place}>
        ${onStep(line)}
        <div><b class="display">${ordinal(line.place)}</b>${inPoints(line.points)}</div>
      </li>`,
    )}
  </ol>`;
}
