// The tables of a round.
import { classes, h, html, range, useMemo, useState } from "../ui.js";
import { isolated, listed } from "../words.js";
import { namesIn, pointsText } from "./wording.js";

/** @import { RoundTable, TournamentEvent, TournamentView } from "../../sdk/types.js" */
/** @typedef {{pairings: readonly RoundTable[], byes: readonly string[]}} Round */

/** @param {readonly TournamentEvent[]} events @param {number} round @returns {Round} */
function roundIn(events, round) {
  const results = new Map(events.flatMap((event) => (event.type === "result_recorded" ? [[event.table, event]] : [])));
  const paired = events.filter((event) => event.type === "round_paired").find((event) => event.round === round);
  const pairings = paired?.tables.map(({ table, players }) => {
    const { points = null, scores = null, absent = [] } = results.get(table) ?? {};
    return { table, players, points, scores, absent };
  });
  return { pairings: pairings ?? [], byes: paired?.byes ?? [] };
}

/** `first` is the number of the first table shown. @param {{view: TournamentView, round: Round, own?: string, first?: number}} props */
export function RoundTables({ view, round: { pairings, byes }, own = "", first = 1 }) {
  const names = namesIn(view);
  const name = (/** @type {string} */ player) => names.get(player) ?? "…";
  const open = view.status === "playing" ? "In play" : "Not counted";
  return html`<ol class="pairings">
      ${pairings.map(
        ({ table, players, points, absent }, place) => html`<li key=${table}>
        <a href="/t/${table}" class=${classes(players.includes(own) && "own")}>
          <span class="fine">Table ${first + place}${!points && html`<b class="open">${open}</b>`}</span>
          ${players.map(
            (player, seat) => html`<span>
            <bdi class="name">${name(player)}</bdi>
            ${points && html`<b>${absent.includes(player) ? html`<span class="fine">absent</span>` : pointsText(points[seat])}</b>`}
          </span>`,
          )}
        </a>
      </li>`,
      )}
    </ol>
    ${byes.length > 0 && html`<p class="fine">A bye, worth a point: ${listed(byes.map((player) => isolated(name(player))))}</p>`}`;
}

/** This round, or an earlier one. @param {{view: TournamentView, events: readonly TournamentEvent[], own?: string}} props */
export function Rounds({ view, events, own }) {
  const [earlier, setEarlier] = useState(/** @type {number | null} */ (null));
  const past = useMemo(() => (earlier ? roundIn(events, earlier) : null), [earlier]);
  const shown = earlier ?? view.round;
  return html`<section class="panel stack" aria-label="Tables">
    <div class="cluster spread">
      <h2>Round ${shown}</h2>
      ${
        view.round > 1 &&
        html`<div class="cluster round-numbers" role="group" aria-label="Rounds" data-repeats>
        ${range(view.round).map(
          (place) => html`<button class=${classes("button slim", place + 1 !== shown && "bare")}
            aria-label="Round ${place + 1}" aria-pressed=${place + 1 === shown}
            onClick=${() => setEarlier(place + 1 < view.round ? place + 1 : null)}>${place + 1}</button>`,
        )}
      </div>`
      }
    </div>
    ${h(RoundTables, { view, round: past ?? view, own })}
  </section>`;
}
