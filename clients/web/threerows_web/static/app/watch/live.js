// Small boards of games in play, all followed on one socket.
import { Client } from "../../sdk/threerows.js";
import { gameFor } from "../games/index.js";
import { useAnswer } from "../hooks.js";
import { Switch } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { TableLine } from "../parts/table-list.js";
import { SavedStore } from "../store.js";
import { h, html, useLayoutEffect, useState } from "../ui.js";
import { bestInPlay } from "./choice.js";

/** @import { Socket } from "../../sdk/threerows.js" */
/** @import { Summary, View } from "../../sdk/types.js" */

/** Whether lists show the games in which a built-in bot plays. */
export const withBots = new SavedStore("bots", true);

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

/**
 * Open only while it is `wanted` and the tab is in view. It has no key: a player in the lobby is not at their table.
 * @param {boolean} wanted
 */
function useSocket(wanted) {
  const [hidden, setHidden] = useState(document.hidden);
  const [socket, setSocket] = useState(/** @type {Socket | null} */ (null));
  useLayoutEffect(() => {
    const changed = () => setHidden(document.hidden);
    document.addEventListener("visibilitychange", changed);
    return () => document.removeEventListener("visibilitychange", changed);
  }, []);
  useLayoutEffect(() => {
    const opened = wanted && !hidden ? new Client().socket({ patience: Infinity }) : null;
    setSocket(opened);
    return () => opened?.close();
  }, [wanted, hidden]);
  return socket;
}

/** @param {{table: Summary, socket: Socket | null}} props */
function LiveBoard({ table, socket }) {
  const [view, setView] = useState(/** @type {View | null} */ (null));
  useLayoutEffect(() => {
    if (!socket || socket.state === "closed") return;
    const followed = socket.follow(table.table);
    followed.on("update", (update) => setView(update.view));
    return () => followed.close();
  }, [socket]);
  const Mini = gameFor(table.game)?.Mini;
  const picture = html`<div class="felt picture" aria-hidden="true">${Mini && view?.play && h(Mini, { view })}</div>`;
  return h(TableLine, { table: view ?? table, picture });
}
