// Finding a game to watch or replay.
import { GAMES } from "../games/index.js";
import { useAnswer, usePages, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { useGames } from "../parts/house-rules.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { TableList } from "../parts/table-list.js";
import { useQuery } from "../router.js";
import { h, html, typed } from "../ui.js";
import { LiveBoards, withBots } from "./live.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @typedef {NonNullable<Parameters<Client["tables"]>[0]>} Filter */

/** The start of a day here, some days after a date field's. @param {string | null} text @param {number} days */
function dayStart(text, days) {
  const day = new Date(`${text}T00:00`);
  return Math.max(0, day.setDate(day.getDate() + days)) || undefined;
}

export function WatchPage() {
  useTitle("Watch");
  const { player } = useIdentity();
  const [query, change] = useQuery();
  const playerId = query.get("player");
  const named = useAnswer(playerId ? (client) => client.player(playerId) : null, [playerId]).value;

  /** @param {string} name @param {string} label @param {string[][]} options */
  const select = (name, label, options) => html`<label><span class="fine">${label}</span>
    <select value=${options.find(([value]) => value === query.get(name))?.[0] ?? ""}
      onChange=${(/** @type {Event} */ event) => change({ [name]: typed(event) || null })}>
      ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    </select>
  </label>`;
  /** @param {string} name @param {string} label */
  const date = (name, label) => html`<label><span class="fine">${label}</span>
    <input type="date" min="2000-01-01" max="2999-12-31" value=${query.get(name) ?? ""}
      onChange=${(/** @type {Event} */ event) => change({ [name]: typed(event) || null })} />
  </label>`;
  const players = new Map([["", "Anyone"]]);
  if (playerId) players.set(playerId, named?.name ?? "One player");
  if (player) players.set(player.id, "Me");

  const status = /** @type {const} */ (["playing", "waiting"]).find((each) => each === query.get("status")) ?? "ended";
  /** @type {Filter} */
  const filter = {
    status,
    order: status === "ended" ? "ended" : "created",
    game: GAMES.find(({ id }) => id === query.get("game"))?.id,
    player: playerId,
    rated: query.has("rated") ? query.get("rated") === "true" : undefined,
    bots: withBots.use() ? undefined : false,
    since: dayStart(query.get("from"), 0),
    until: dayStart(query.get("to"), 1),
  };
  return html`<div class="page">
    <div class="cluster spread">
      <h1>Watch</h1>
      <div class="cluster">
        <a class="button primary" href="/tv">${icon("play")}The best game now</a>
        <a class="button" href="/replay">${icon("shield")}Open a saved log</a>
      </div>
    </div>
    ${h(LiveBoards, { count: 6 })}
    <section class="panel stack" aria-label="Find a game">
      <h2>Find a game</h2>
      <div class="filters">
        ${select("status", "State", [
          ["", "Finished"],
          ["playing", "In play"],
          ["waiting", "Waiting"],
        ])}
        ${select("game", "Game", [["", "Any game"], ...GAMES.map(({ id, name }) => [id, name])])}
        ${select("rated", "Rated", [
          ["", "Either"],
          ["true", "Rated"],
          ["false", "Unrated"],
        ])}
        ${select("player", "Player", [...players])}
        ${date("from", "From")}${date("to", "To")}
      </div>
      <div>${h(Found, { key: JSON.stringify(filter), filter })}</div>
    </section>
  </div>`;
}

/** @param {{filter: Filter}} props */
function Found({ filter }) {
  const games = useGames().value;
  const { player } = useIdentity();
  const { items, more, problem } = usePages(async (client, cursor) => {
    const page = await client.tables({ ...filter, cursor, limit: 20 });
    return { items: page.tables, cursor: page.cursor };
  });
  const empty = more ? "None so far." : "No game fits.";
  return html`
    ${(items || !problem) && h(TableList, { tables: items, games, player: player?.id, empty })}
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}`;
}
