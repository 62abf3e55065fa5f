// One address for players, spectators and replays.
import { useGame } from "../games/index.js";
import { useTitle } from "../hooks.js";
import { playerId } from "../identity.js";
import { lazy } from "../lazy.js";
import { DeadEnd } from "../parts/notices.js";
import { h, html, useState } from "../ui.js";
import { About } from "./about.js";
import { Alerts, Banner } from "./alerts.js";
import { useConnection } from "./connection.js";
import { hasStoodUp } from "./guests.js";
import { isMatch } from "./log.js";
import { Moves } from "./moves.js";
import { Review } from "./review.js";
import { ScoreSheet } from "./score-sheet.js";
import { Stage, useScene } from "./stage.js";
import { Talk } from "./talk.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { View } from "../../sdk/types.js" */
/** @import { Game } from "../games/index.js" */

/** @typedef {{connection: Table, view: View, game: Game}} TableProps */

const TournamentBar = lazy(async () => (await import("../tournament/at-table.js")).TournamentBar);
const WaitingRoom = lazy(async () => (await import("./waiting-room.js")).WaitingRoom);

/** @param {{id: string}} props */
export function TablePage({ id }) {
  const { current, ready } = useConnection(id);
  const game = useGame(ready?.view?.game);
  if (current?.error) return h(DeadEnd, { title: "No table to show", text: current.error.message });
  if (!ready?.view || game === undefined) return html`<p class="empty" role="status">Connecting to the table…</p>`;
  if (!game) return h(DeadEnd, { title: "No table to show", text: "This page cannot draw that game. Try a reload." });
  const { tournament, status, seat } = ready.view;
  const lost = current?.state === "reconnecting";
  const unseated = ready.view.queue && status !== "ended" && hasStoodUp(ready.events, playerId());
  return html`
    ${unseated && h(Banner, { text: "Your search has ended, so you have no seat here. A lost connection ends a search." })}
    <div role="status">${lost && html`<p class="banner lost">Connection lost. Reconnecting…</p>`}</div>
    ${tournament && h(TournamentBar, { tournament, table: id, busy: status === "playing" && seat !== null })}
    ${h(ready.view.hand ? Match : WaitingRoom, { connection: ready, view: ready.view, game })}`;
}

/** @param {TableProps} table */
function Match(table) {
  const { view, game } = table;
  const [reveal, setReveal] = useState(false);
  const [analysing, setAnalysing] = useState(false);
  const { scene, problem } = useScene(table, { reveal, analysing });
  const { cursor, hand, names } = scene;
  useTitle(view.legal.length ? "Your turn" : `${game.name}: ${names.join(", ")}`);

  return html`<div class="table-page">
    ${h(Stage, { scene })}
    <div class="rail">
      ${hand.ended && h(Review, { scene, reveal, setReveal, analysing, setAnalysing, problem })}
      ${h(About, { ...table, at: cursor.mode === "present" ? undefined : cursor.seq })}
      ${game.Aside && h(game.Aside, { scene })}
      ${h(Talk, table)}
      ${isMatch(view) && h(ScoreSheet, { scene })}
      ${h(Moves, { scene })}
    </div>
    ${h(Alerts, { scene })}
  </div>`;
}
