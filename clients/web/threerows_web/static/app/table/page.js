// One address for players, spectators and replays.
import { gameFor } from "../games/index.js";
import { useAnswer, useTitle } from "../hooks.js";
import { DeadEnd } from "../parts/notices.js";
import { h, html, useMemo, useState } from "../ui.js";
import { About } from "./about.js";
import { useConnection } from "./connection.js";
import { useCursor } from "./cursor.js";
import { readLog } from "./log.js";
import { Moves } from "./moves.js";
import { narration } from "./narration.js";
import { Outcome } from "./outcome.js";
import { Review } from "./review.js";
import { handAt, sceneOf } from "./scene.js";
import { ScoreSheet } from "./score-sheet.js";
import { Timeline } from "./timeline.js";
import { WaitingRoom } from "./waiting-room.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { View } from "../../sdk/types.js" */
/** @import { Game } from "../games/index.js" */

/** @typedef {{connection: Table, view: View, game: Game}} TableProps */

/** @param {{id: string}} props */
export function TablePage({ id }) {
  const { current, ready } = useConnection(id);
  if (current?.error) return h(DeadEnd, { title: "No table to show", text: current.error.message });
  if (!ready?.view) return html`<p class="empty" role="status">Connecting to the table…</p>`;
  const game = gameFor(ready.view.game);
  if (!game) return h(DeadEnd, { title: "No table to show", text: "This page cannot draw that game." });
  const lost = current?.state === "reconnecting";
  return html`
    <div role="status">${lost && html`<p class="lost">Connection lost. Reconnecting…</p>`}</div>
    ${h(ready.view.hand ? Match : WaitingRoom, { connection: ready, view: ready.view, game })}`;
}

/** @param {TableProps} props */
function Match({ connection, view, game }) {
  const { events } = connection;
  const log = useMemo(() => readLog(events, view.seats.length), [events, events.length]);
  const cursor = useCursor(view, log);
  const [reveal, setReveal] = useState(false);
  const [analysing, setAnalysing] = useState(false);
  const { number, ended } = handAt(log, cursor.seq);
  const analysis = useAnswer(
    analysing && ended ? (client, signal) => client.analysis(view.table, { hand: number, signal }) : null,
    [number],
    { delay: 150 }, // scrubbing through a match should not order an analysis of every hand
  );
  const scene = sceneOf({ connection, view, game, log, cursor, analysis: analysis.value }, reveal);
  useTitle(view.legal.length ? "Your turn" : `${game.name}: ${scene.names.join(", ")}`);

  const inPlay = cursor.mode === "present" && view.status === "playing";
  return html`<div class="table-page">
    <div class="stage">
      ${h(game.Felt, { scene, footer: inPlay ? null : h(Outcome, { scene }) })}
      ${h(Timeline, { scene })}
      <p class="unseen-text" role="status">${narration(scene)}</p>
    </div>
    <div class="rail">
      ${ended && h(Review, { scene, reveal, setReveal, analysing, setAnalysing, problem: analysis.problem })}
      ${h(About, { connection, view, game })}
      ${view.hands > 1 && h(ScoreSheet, { scene })}
      ${game.Aside && h(game.Aside, { scene })}
      ${h(Moves, { scene })}
    </div>
  </div>`;
}
