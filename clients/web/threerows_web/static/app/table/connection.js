import { Client } from "../../sdk/threerows.js";
import { withChat } from "../chat/lines.js";
import { keepCommitment } from "../fairness/record.js";
import { newClient, noticeRefusal, useIdentity } from "../identity.js";
import { server } from "../server.js";
import { useLayoutEffect, useState } from "../ui.js";

/** @import { Table } from "../../sdk/threerows.js" */

/**
 * A live table with its whole log, and another render whenever it changes. `ready` is the last connection to have
 * caught up, so that the table stays on screen while a new player's socket takes over from the visitor's.
 * @param {string} id
 * @param {{anonymous?: boolean}} [options] Send no key, hear no chat, and keep no record of the table.
 * @returns {{current?: Table, ready?: Table}}
 */
export function useConnection(id, { anonymous = false } = {}) {
  const { player } = useIdentity();
  // A private club shows a table only to a member. A framed page never has the key.
  const token = ((!anonymous || (server.members_only && top === self)) && player?.token) || null;
  const [state, setState] = useState(/** @type {{current?: Table, ready?: Table}} */ ({}));
  useLayoutEffect(() => {
    const client = token ? newClient() : new Client();
    const current = withChat(client.connect(id, { after: 0, patience: Infinity, chat: !anonymous }));
    const changed = () => {
      if (noticeRefusal(current.error, token)) return;
      if (!anonymous && current.live && current.view?.status !== "ended") keepCommitment(id, current.events[0]);
      setState(({ ready }) => ({ current, ready: current.live ? current : ready }));
    };
    const stops = [current.on("update", changed), current.on("presence", changed), current.on("state", changed)];
    const reconnect = () => current.reconnect();
    addEventListener("online", reconnect);
    addEventListener("offline", reconnect); // a dead socket may stay silent; a new one fails at once, and that is shown
    changed();
    return () => {
      removeEventListener("online", reconnect);
      removeEventListener("offline", reconnect);
      for (const stop of stops) stop();
      current.close();
    };
  }, [id, token]);
  return state;
}
