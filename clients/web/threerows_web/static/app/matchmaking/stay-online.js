// One socket for the page. It follows the player's tables, keeps them seeking, and lets others challenge them.
import { GAMES } from "../games/index.js";
import { newClient, noticeRefusal, playerId, refreshAccount } from "../identity.js";
import { SavedStore } from "../store.js";
import { useEffect, useRef } from "../ui.js";
import { isInvited, isOwner, ownTables } from "./own-tables.js";

/** @import { Summary } from "../../sdk/types.js" */
/** @import { OwnTable } from "./own-tables.js" */

/** A program's key can be used here too, and a page has no use for its thousand tables. */
const MOST_FOLLOWED = 200;

/**
 * @typedef {object} Change
 * @property {Summary | undefined} before Missing when the page first hears of the table.
 * @property {Summary} view
 * @property {boolean} missed It happened while the page was offline or closed.
 * @property {boolean} removed The host has sent the player away.
 */

const MOST_REMEMBERED = 30;

/** The open tables as they last stood, so that the next visit can say what became of them. */
const remembered = new SavedStore("open-tables", { player: "", views: /** @type {Summary[]} */ ([]) });

/** @param {Summary[]} views */
function remember(views) {
  const kept = views.slice(0, MOST_REMEMBERED).map((view) => ({ ...view, play: null, legal: [], result: null }));
  remembered.set({ player: playerId(), views: kept });
}

/** @param {Summary} view @param {boolean} removed */
const isOwn = (view, removed) =>
  view.status !== "ended" &&
  (view.seat !== null || isOwner(view, playerId()) || (isInvited(view, playerId()) && !removed));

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

    /** @param {string} id @param {Summary} [last] As an earlier visit left it. */
    function follow(id, last) {
      if (followed.has(id) || followed.size >= MOST_FOLLOWED) return;
      followed.set(id, null);
      const table = socket.follow(id, last?.status === "waiting" ? { after: last.seq } : {});
      /** @type {Set<string>} */
      const met = new Set();
      let missed = Boolean(last);
      const changed = () => {
        missed ||= table.state === "reconnecting";
        const { view } = table;
        if (!followed.has(id) || !(table.error || (view && table.live))) return;
        const online = table.presence?.online;
        for (const seat of online ?? []) met.add(view?.seats[seat]?.player ?? "");
        const before = followed.get(id)?.view ?? last;
        const removed = table.events.some(
          (event) =>
            event.type === "player_left" && event.removed && event.seat === before?.seat && event.seq > before.seq,
        );
        if (view && !table.error && isOwn(view, removed)) followed.set(id, { view, online, met });
        else {
          followed.delete(id);
          table.close();
        }
        publish();
        if (view?.status !== before?.status || view?.seat !== before?.seat || !followed.has(id))
          remember(ownTables.value.map((own) => own.view));
        if (view && view !== before) report.current({ before, view, missed, removed });
        missed = false;
      };
      for (const name of /** @type {const} */ (["update", "presence", "state"])) table.on(name, changed);
    }

    const earlier = remembered.value.player === playerId() ? [...remembered.value.views] : [];
    socket.on("ready", ({ tables }) => {
      for (const last of earlier.splice(0)) if (!tables.includes(last.table)) follow(last.table, last);
      for (const id of tables) follow(id);
    });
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
