import { gameFor } from "../games/index.js";
import { useAnswer, usePages, useTitle } from "../hooks.js";
import { Challenge, programMark, ratingOf } from "../matchmaking/challenge.js";
import { useGames } from "../parts/house-rules.js";
import { DeadEnd, problemNote } from "../parts/notices.js";
import { TableList } from "../parts/table-list.js";
import { h, html } from "../ui.js";
import { counted } from "../words.js";

/** @import { Profile } from "../../sdk/types.js" */

/** @param {{id: string}} props */
export function PlayerPage({ id }) {
  const { value: profile, problem } = useAnswer((client) => client.player(id), [id]);
  if (problem) return h(DeadEnd, { title: "No player to show", text: problem });
  return profile && html`<div class="page narrow">${h(PlayerRecord, { profile })}${h(History, { player: id })}</div>`;
}

/** @param {{profile: Profile}} props */
export function PlayerRecord({ profile }) {
  useTitle(profile.name);
  const favourite = profile.records.reduce((most, record) => (record.played > most.played ? record : most));
  const since = new Date(profile.created).toLocaleDateString("en-GB", { dateStyle: "long" });
  return html`
    <div class="cluster spread">
      <div><h1><bdi>${profile.name}</bdi></h1><p class="quiet">Playing since ${since}${programMark(profile.program)}</p></div>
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
    </div>`;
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
