import { Block, Report } from "../account/report.js";
import { gameFor } from "../games/index.js";
import { useAnswer, usePages, useTitle } from "../hooks.js";
import { useAccount } from "../identity.js";
import { Challenge, programMark, ratingOf } from "../matchmaking/challenge.js";
import { useGames } from "../parts/house-rules.js";
import { DeadEnd, problemNote } from "../parts/notices.js";
import { TableList } from "../parts/table-list.js";
import { h, html, useState } from "../ui.js";
import { counted } from "../words.js";
import { PlayerStats } from "./player-stats.js";

/** @import { Profile } from "../../sdk/types.js" */

/** @param {{id: string}} props */
export function PlayerPage({ id }) {
  const { value: profile, problem } = useAnswer((client) => client.player(id), [id]);
  if (problem) return h(DeadEnd, { title: "No player to show", text: problem });
  if (!profile) return null;
  return html`<div class="page narrow">
    ${h(PlayerRecord, { profile })}${h(Dealings, { profile })}${h(History, { player: id })}
  </div>`;
}

/** What the reader can do about another player. @param {{profile: Profile}} props */
function Dealings({ profile: { id, name, deleted } }) {
  const account = useAccount();
  const [reporting, setReporting] = useState(false);
  if (!account || account.id === id || deleted) return null;
  if (reporting) return html`<div class="panel">${h(Report, { id, name, onClose: () => setReporting(false) })}</div>`;
  return html`<div class="cluster">
    <button class="button slim" onClick=${() => setReporting(true)}>Report</button>${h(Block, { id })}
    ${account.moderator && html`<a class="button slim" href="/admin?player=${id}">Moderate</a>`}
  </div>`;
}

/** @param {{profile: Profile}} props */
export function PlayerRecord({ profile }) {
  useTitle(profile.name);
  const favourite = profile.records.reduce((most, record) => (record.played > most.played ? record : most));
  const since = new Date(profile.created).toLocaleDateString("en-GB", { dateStyle: "long" });
  return html`
    <div class="cluster spread">
      <div><h1><bdi>${profile.name}</bdi></h1><p class="quiet">Playing since ${since}${programMark(profile.program)}${profile.moderator && html` <span class="tag">Moderator</span>`}</p></div>
      ${profile.invitations && !profile.deleted && h(Challenge, { id: profile.id, name: profile.name, game: favourite.game, class: "primary" })}
    </div>
    <div class="records">
      ${profile.records.map(
        ({ game, rating, deviation, provisional, rated, won, drawn, lost }) => html`<section class="panel">
          <h2>${gameFor(game)?.name ?? game}</h2>
          <p class="rating display">${ratingOf({ rating, provisional })}</p>
          <p class="fine">
            ${rating === null ? "No rated game yet." : `±${deviation} after ${counted(rated, "rated game")}`}
            ${rating !== null && provisional && " · Provisional"}
          </p>
          <div class="share" aria-hidden="true">
            ${[won, drawn, lost].map((count) => html`<span style=${{ flexGrow: count }} />`)}
          </div>
          <p>${won}\u00a0won · ${drawn}\u00a0drawn · ${lost}\u00a0lost</p>
        </section>`,
      )}
    </div>
    ${h(PlayerStats, { key: profile.id, profile })}`;
}

/** @param {{player: string}} props */
export function History({ player }) {
  const games = useGames().value;
  const { items, more, problem } = usePages(async (client, cursor) => {
    const page = await client.history(player, { cursor, limit: 10 });
    return { items: page.tables, cursor: page.cursor };
  });
  return html`<section class="panel" aria-label="History">
    <div class="cluster spread"><h2>History</h2><a class="fine" href="/watch?player=${player}">Filter</a></div>
    ${(items || !problem) && h(TableList, { tables: items, games, player, empty: "No finished games yet." })}
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}
  </section>`;
}
