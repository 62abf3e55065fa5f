// The games in play that are most worth watching, as small boards that are all followed on one socket.
import { gameFor } from "../games/index.js";
import { useAnswer } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Switch } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { TableLine } from "../parts/table-list.js";
import { server } from "../server.js";
import { SavedStore } from "../store.js";
import { h, html, useLayoutEffect, useState } from "../ui.js";
import { useSocket } from "./socket.js";

/** @import { Client, Socket } from "../../sdk/threerows.js" */
/** @import { Summary, View } from "../../sdk/types.js" */

/** Whether lists show the games in which a built-in bot plays. */
export const withBots = new SavedStore("bots", true);

const BRISK_SECONDS = 300;
const FRESH = 15 * 60_000;
const CANDIDATES = 50;

/**
 * Compared in order: whether a move will come soon, whether it is rated, its players' skill, and how many are people.
 * @param {Summary} table
 */
function merits({ turn_seconds, created, rated, seats }) {
  const lively = turn_seconds ? turn_seconds <= BRISK_SECONDS : Date.now() - created < FRESH;
  const skill = seats.reduce((sum, occupant) => sum + (occupant?.skill?.rating ?? 0), 0) / seats.length;
  const people = seats.filter((occupant) => !occupant?.bot).length / seats.length;
  return [Number(lively), Number(rated), rated ? skill : 0, people];
}

/** @param {Summary} a @param {Summary} b */
function byMerit(a, b) {
  const [first, second] = [merits(a), merits(b)];
  return second.map((merit, place) => merit - first[place]).find(Boolean) ?? 0;
}

/**
 * Public tables in play, best first. Rated ones are asked for apart, so that a crowd of newer ones cannot hide them.
 * @param {Client} client @param {boolean} [bots] Whether tables with built-in bots count.
 */
export async function bestInPlay(client, bots = true) {
  const lists = await Promise.all(
    [{ rated: true }, bots ? {} : { bots }].map((filter) =>
      client.tables({ status: "playing", limit: CANDIDATES, ...filter }),
    ),
  );
  const tables = new Map(lists.flatMap(({ tables }) => tables).map((table) => [table.table, table]));
  return [...tables.values()].filter((table) => !table.private).sort(byMerit);
}

/** @param {{count: number}} props */
export function LiveBoards({ count }) {
  const bots = withBots.use();
  const { latest, problem } = useAnswer((client) => bestInPlay(client, bots), [bots], { every: 5000 });
  const tables = latest?.slice(0, count);
  const socket = useSocket(Boolean(tables?.length));
  const label = "Bots' games";
  return html`<section class="panel stack" aria-label="Playing now">
    <div class="cluster spread">
      <h2>Playing now</h2>
      <label class="cluster fine">${label}${h(Switch, { label, value: bots, onChange: (on) => withBots.set(on) })}</label>
    </div>
    ${
      problemNote(problem) ??
      (tables?.length
        ? html`<ul class="table-list boards">
            ${tables.map((table) => h(LiveBoard, { key: table.table, table, socket }))}
          </ul>`
        : html`<p class="empty">${tables ? "No game is on." : "Loading…"}</p>`)
    }
  </section>`;
}

/** @param {{table: Summary, socket: Socket | null}} props */
function LiveBoard({ table, socket }) {
  const [view, setView] = useState(/** @type {View | null} */ (null));
  const { player } = useIdentity();
  useLayoutEffect(() => {
    if (!socket || socket.state === "closed") return;
    // Following it under a key would say that a player in the lobby is at their table.
    if (server.members_only && table.seats.some((seat) => seat?.player === player?.id)) return;
    const followed = socket.follow(table.table);
    followed.on("update", (update) => setView(update.view));
    return () => followed.close();
  }, [socket]);
  const Mini = gameFor(table.game)?.mini.use(); // a board's game never changes
  const picture = html`<div class="felt picture" aria-hidden="true">${Mini && view?.play && h(Mini, { view })}</div>`;
  return h(TableLine, { table: view ?? table, picture });
}
