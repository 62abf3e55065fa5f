import { GAMES } from "../games/index.js";
import { useAction, useAnswer, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { lazy } from "../lazy.js";
import { awaitsMe, ownTables } from "../matchmaking/own-tables.js";
import { QuickMatch, useQueues } from "../matchmaking/quick-match.js";
import { Choice, NameField } from "../parts/controls.js";
import { useGames } from "../parts/house-rules.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { TableList } from "../parts/table-list.js";
import { SavedStore } from "../store.js";
import { h, html, useMemo } from "../ui.js";
import { LEVELS, openTable } from "../table/opening.js";
import { LiveBoards, withBots } from "../watch/live.js";

/** @import { GameInfo, QueueLength, Summary } from "../../sdk/types.js" */
/** @import { Listing as Game } from "../games/index.js" */
/** @import { Level } from "../table/opening.js" */

const REFRESH = { every: 5000 };
const SHOWN = 5;

const Available = lazy(async () => (await import("../matchmaking/challenge.js")).Available);

const botLevel = new SavedStore("level", /** @type {Level} */ ("medium"));

/** A table that its host has left bare offers nothing to join, unless it says what it is for. @param {Summary} table */
const isOffered = ({ status, seats, title, invited }) =>
  status !== "waiting" || seats.some(Boolean) || title || invited;

export function LobbyPage() {
  const { player } = useIdentity();
  const games = useGames().value;
  const mine = ownTables.use().map(({ view }) => view);
  const queues = useQueues();
  useTitle(mine.some(awaitsMe) ? "Your turn" : "");
  const urgentFirst = [...mine.filter(awaitsMe), ...mine.filter((table) => !awaitsMe(table))];
  const level = h(Choice, {
    label: "The computer's level",
    options: LEVELS,
    value: botLevel.use(),
    onChange: (level) => botLevel.set(level),
  });
  return html`<div class="page">
    <div class="welcome">
      <div>
        <h1>Poker without the betting</h1>
        <p class="quiet">Build three hands at once. No sign-up, and every deal can be checked.</p>
      </div>
      ${h(NameField, {})}
    </div>
    ${
      mine.length > 0 &&
      html`<section class="panel your-tables">
      <h2>Your tables</h2>
      ${h(TableList, { tables: urgentFirst, games, empty: "", player: player?.id })}
    </section>`
    }
    <div class="offers">${GAMES.map((game) => h(Offer, { game, queues }))}</div>
    <div class="cluster level"><span class="quiet">The computer plays</span>${level}</div>
    ${h(Available, {})}
    ${h(LiveBoards, { count: 3 })}
    <div class="listings">
      ${h(Listing, { status: "waiting", title: "Waiting for players", empty: "Nobody is waiting.", games })}
      ${h(Listing, { status: "ended", title: "Finished", empty: "No game has finished yet.", games })}
    </div>
    <p class="fine colophon">
      Everything here goes through a public protocol. <a href="/docs">Write your own client or bot.</a>
    </p>
  </div>`;
}

/** A game, and the three ways into it. @param {{game: Game, queues?: readonly QueueLength[]}} props */
function Offer({ game, queues }) {
  const { run, busy, problem } = useAction();
  const picture = useMemo(() => h(game.Picture, {}), [game]); // its cards are most of what the lobby draws
  const playComputer = () => run(() => openTable(game.id, { private: true }, { bots: botLevel.value }));
  return html`<section class="panel offer" aria-label=${game.name}>
    <div class="felt picture" aria-hidden="true">${picture}</div>
    <div class="stack">
      <h2 class="display">${game.name}</h2>
      <p class="fine">${game.tagline} <a href="/rules?game=${game.id}">How to play</a></p>
      <div class="ways-in">
        <button class="button primary" aria-disabled=${busy} onClick=${playComputer}>
          ${icon("bot")}Play the computer
        </button>
        ${h(QuickMatch, { game: game.id, queues })}
        <a class="button slim" href="/new?game=${game.id}">New table</a>
      </div>
      ${problemNote(problem)}
    </div>
  </section>`;
}

/** @param {{status: Summary["status"], title: string, empty: string, games?: GameInfo[]}} props */
function Listing({ status, title, empty, games }) {
  const { player } = useIdentity();
  const bots = withBots.use() ? undefined : false;
  const order = status === "ended" ? "ended" : "created";
  const { latest, problem } = useAnswer(
    (client) => client.tables({ status, bots, order, limit: status === "waiting" ? 4 * SHOWN : SHOWN }),
    [bots],
    REFRESH,
  );
  const tables = latest?.tables.filter(isOffered);
  const more = latest?.cursor || (tables?.length ?? 0) > SHOWN;
  return html`<section class="panel" aria-label=${title}>
    <h2>${title}</h2>
    ${problemNote(problem) ?? h(TableList, { tables: tables?.slice(0, SHOWN), games, empty, player: player?.id })}
    ${more && html`<a class="button slim bare" href="/watch?status=${status}">Show more</a>`}
  </section>`;
}
