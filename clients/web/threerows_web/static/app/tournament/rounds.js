// The tables of a round.
import { Clock } from "../table/clock.js";
import { classes, h, html, range, useLayoutEffect, useMemo, useState } from "../ui.js";
import { useSocket } from "../watch/socket.js";
import { isolated, listed } from "../words.js";
import { namesIn, pointsText } from "./wording.js";

/** @import { Socket, Table } from "../../sdk/threerows.js" */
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

const MOST_FOLLOWED = 100;

/**
 * A hook: a table's connection for as long as it waits for players; then null, and before it is known undefined.
 * @param {Socket | null} socket @param {string} id
 */
function useWaiting(socket, id) {
  const [state, setState] = useState(/** @type {{table?: Table | null}} */ ({}));
  const started = state.table === null;
  useLayoutEffect(() => {
    if (started || !socket || socket.state === "closed") return;
    const table = socket.follow(id);
    table.on("update", ({ view }) => setState({ table: view?.status === "waiting" ? table : null }));
    return () => table.close();
  }, [socket, started]);
  return state.table;
}

/**
 * @param {object} props
 * @param {RoundTable} props.pairing @param {number} props.number @param {(player: string) => string} props.name
 * @param {string} props.own @param {boolean} props.counts @param {Socket | null} props.socket
 */
function Pairing({ pairing: { table, players, points, absent }, number, name, own, counts, socket }) {
  const followed = useWaiting(points ? null : socket, table);
  const waiting = !points && counts && followed?.view;
  let state = /** @type {unknown} */ (counts ? followed === null && "In play" : "Not counted");
  if (waiting) state = ["Waits ", waiting.expires && h(Clock, { connection: followed, deadline: waiting.expires })];
  const result = (/** @type {string} */ player, /** @type {number} */ seat) => {
    if (waiting)
      return !waiting.seats.some((each) => each?.player === player) && html`<span class="fine">missing</span>`;
    return points && (absent.includes(player) ? html`<span class="fine">absent</span>` : pointsText(points[seat]));
  };
  return html`<li>
    <a href="/t/${table}" class=${classes(players.includes(own) && "own")}>
      <span class="fine">Table ${number}${!points && html`<b class="open">${state}</b>`}</span>
      ${players.map((player, seat) => html`<span><bdi class="name">${name(player)}</bdi><b>${result(player, seat)}</b></span>`)}
    </a>
  </li>`;
}

/** `first` is the number of the first table shown. @param {{view: TournamentView, round: Round, own?: string, first?: number}} props */
export function RoundTables({ view, round: { pairings, byes }, own = "", first = 1 }) {
  const names = namesIn(view);
  const name = (/** @type {string} */ player) => names.get(player) ?? "…";
  const counts = view.status === "playing";
  const socket = useSocket(counts && pairings.some(({ points }) => !points));
  const lines = pairings.map((pairing, place) =>
    h(Pairing, {
      key: pairing.table,
      pairing,
      number: first + place,
      name,
      own,
      counts,
      socket: place < MOST_FOLLOWED ? socket : null,
    }),
  );
  return html`<ol class="pairings">${lines}</ol>
    ${byes.length > 0 && html`<p class="fine">A bye: ${listed(byes.map((player) => isolated(name(player))))}</p>`}`;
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
