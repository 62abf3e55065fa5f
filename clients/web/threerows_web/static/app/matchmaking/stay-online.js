// One socket for the page. It follows the player's tables, keeps them seeking, and lets others challenge them.
import { GAMES } from "../games/index.js";
import { newClient, noticeRefusal, playerId, refreshAccount } from "../identity.js";
import { useEffect, useRef } from "../ui.js";
import { isInvited, isOwner, ownTables } from "./own-tables.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { Summary } from "../../sdk/types.js" */
/** @import { OwnTable } from "./own-tables.js" */

/** A program's key can be used here too, and a page has no use for its thousand tables. */
const MOST_FOLLOWED = 200;

/**
 * @typedef {object} Change
 * @property {Summary | undefined} before Missing when the page first hears of the table.
 * @property {Summary} view
 * @property {boolean} missed It happened while the page was offline.
 */

/** @param {Table} table @param {Summary} view @param {Summary} [before] */
function isOwn({ events }, view, before) {
  if (view.status === "ended") return false;
  const removed = events.some((event) => event.type === "player_left" && event.removed && event.seat === before?.seat);
  return view.seat !== null || isOwner(view, playerId()) || (isInvited(view, playerId()) && !removed);
}

/** @param {string} token @param {(change: Change) => void} onChange */
export function useOnline(token, onChange) {
  const report = useRef(onChange);
  report.current = onChange;
  useEffect(() => {
    const socket = newClient().socket({ available: GAMES.map((game) => game.id), patience: Infinity });
    /** @type {Map<string, OwnTable | null>} Null until the first view comes. */
    const followed = new Map();
    const publish = () =>
      ownTables.set(
        [...followed.values()].filter((own) => own !== null).sort((a, b) => b.view.created - a.view.created),
      );

    /** @param {string} id */
    function follow(id) {
      if (followed.has(id) || followed.size >= MOST_FOLLOWED) return;
      followed.set(id, null);
      const table = socket.follow(id);
      /** @type {Set<string>} */
      const met = new Set();
      let missed = false;
      const changed = () => {
        missed ||= table.state === "reconnecting";
        const { view } = table;
        if (!followed.has(id) || !(table.error || (view && table.live))) return;
        const online = table.presence?.online;
        for (const seat of online ?? []) met.add(view?.seats[seat]?.player ?? "");
        const before = followed.get(id)?.view;
        if (view && !table.error && isOwn(table, view, before)) followed.set(id, { view, online, met });
        else {
          followed.delete(id);
          table.close();
        }
        publish();
        if (view && view !== before) report.current({ before, view, missed });
        missed = false;
      };
      for (const name of /** @type {const} */ (["update", "presence", "state"])) table.on(name, changed);
    }

    socket.on("ready", ({ tables }) => tables.forEach((id) => follow(id)));
    // If this fails, so has the socket, which is then ready again.
    for (const name of /** @type {const} */ (["ready", "account"]))
      socket.on(name, () => refreshAccount().catch(() => {}));
    socket.on("table", ({ table }) => follow(table));
    socket.on("state", () => noticeRefusal(socket.error, token));
    const reconnect = () => socket.reconnect();
    addEventListener("online", reconnect);
    return () => {
      removeEventListener("online", reconnect);
      followed.clear();
      socket.close();
      publish();
    };
  }, [token]);
}
