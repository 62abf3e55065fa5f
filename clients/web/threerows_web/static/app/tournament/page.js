// One address for a tournament's host, entrants and spectators, before, during and after.
import { Chat } from "../chat/chat.js";
import { useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Confirm, CopyField } from "../parts/controls.js";
import { changedRules, useGames } from "../parts/house-rules.js";
import { icon } from "../parts/icons.js";
import { DeadEnd, problemNote } from "../parts/notices.js";
import { h, html, useState } from "../ui.js";
import { counted } from "../words.js";
import { saveStandings } from "./csv.js";
import { Entry, Hosting, useCommands } from "./entry.js";
import { useTournament } from "./following.js";
import { Rounds } from "./rounds.js";
import { useOwnTable } from "./seating.js";
import { Podium, Standings, entrantName } from "./standings.js";
import { linkTo, namesIn, progress, traits } from "./wording.js";

/** @import { Standing, TournamentView } from "../../sdk/types.js" */

const FIRST_SHOWN = 50;

/** @param {{id: string}} props */
export function TournamentPage({ id }) {
  const player = useIdentity().player?.id;
  const { view, events, stream, problem, lost } = useTournament(id, { history: true, chat: true });
  const own = useOwnTable(view, 0);
  const games = useGames().latest;
  useTitle(own.due ? "Your table is ready" : (view?.name ?? ""));
  if (problem) return h(DeadEnd, { title: "No tournament to show", text: problem });
  if (!view) return html`<p class="empty" role="status">Connecting to the tournament…</p>`;

  const open = view.status !== "ended";
  const rounds = view.round > 0 && h(Rounds, { view, events, own: player });
  const rules = changedRules(
    games?.find((game) => game.id === view.game),
    view.options,
  );
  return html`<div role="status">${lost && html`<p class="banner lost">Connection lost. Reconnecting…</p>`}</div>
    <div class="page tournament">
      <div class="stack heading">
        <div class="cluster spread">
          <h1 class="name"><bdi>${view.name}</bdi></h1>
          <b class="quiet" role="status">${progress(view)}</b>
        </div>
        <div class="cluster">
          ${[...traits(view), ...rules.map(({ text }) => text)].map((trait) => html`<span class="tag">${trait}</span>`)}
        </div>
      </div>
      ${h(Entry, { view, events, own })}
      ${view.podium.length > 0 && html`<section class="felt prize-giving">${h(Podium, { view })}</section>`}
      <div class="columns">
        <div class="stack">
          ${open && rounds}${h(Field, { view, player })}${!open && rounds}
        </div>
        <div class="stack">
          ${open && player === view.host && h(Hosting, { view })}
          ${stream && h(Chat, { stream, say: (client, text) => client.sayInTournament(id, text), status: view.status, where: { tournament: id }, host: view.host, known: view.standings, audience: own.table ? "Hidden from you until your game ends" : "" })}
          <section class="panel stack" aria-label="Share">
            <h2>Share</h2>
            ${h(CopyField, { label: "Tournament link", text: linkTo(id), action: "Copy link" })}
            <div class="cluster">
              <a class="button slim" href="/tournaments/${id}/projector">${icon("chart")}Projector view</a>
              ${
                view.round > 0 &&
                !view.abridged &&
                html`<button class="button slim" onClick=${() => saveStandings(view)}>${icon("download")}Results as CSV</button>`
              }
            </div>
          </section>
        </div>
      </div>
    </div>`;
}

/** The entrants, or from the first round on, their standings. @param {{view: TournamentView, player?: string}} props */
function Field({ view, player }) {
  const [all, setAll] = useState(false);
  const [editing, setEditing] = useState(false);
  const { send, problem } = useCommands(view);
  const names = namesIn(view);
  const lines = view.standings.filter((line, place) => all || place < FIRST_SHOWN || line.player === player);
  const mayEdit = player === view.host && view.status !== "ended" && lines.length > 0;
  const remove = (/** @type {Standing} */ line) =>
    !line.disqualified &&
    h(Confirm, {
      label: html`Remove<span class="unseen-text"> ${names.get(line.player)}</span>`,
      question: "For good?",
      class: "slim",
      onConfirm: () => send({ type: "remove", player: line.player }),
    });
  const extra = mayEdit && editing ? remove : undefined;
  const entrants = html`<ul class="entrants">
    ${lines.map((line) => html`<li key=${line.player}><span>${entrantName(line, names)}</span>${extra?.(line)}</li>`)}
  </ul>`;
  return html`<section class="panel stack">
    <div class="cluster spread">
      <h2>${view.round ? "Standings" : counted(view.entrants, "entrant")}</h2>
      ${mayEdit && html`<button class="button slim bare" onClick=${() => setEditing(!editing)}>${editing ? "Done" : "Edit"}</button>`}
    </div>
    ${view.round ? h(Standings, { view, lines, own: player, extra }) : entrants}
    ${!lines.length && html`<p class="empty">Nobody has joined${view.status === "waiting" ? " yet" : ""}.</p>`}
    ${problemNote(problem)}
    ${lines.length < view.standings.length && html`<button class="button slim bare" onClick=${() => setAll(true)}>Show all</button>`}
    ${
      view.round > 0 &&
      html`<p class="fine">
      A win is 1 point${view.seats > 2 ? ", and a lower finish the share of the table that you beat" : " and a draw ½"}.
      The tiebreak is ${view.seats > 2 ? "the average points at each of your tables" : "your opponents’ points"}, and your
      own for a bye. After that, the score at the tables counts.
    </p>`
    }
  </section>`;
}
