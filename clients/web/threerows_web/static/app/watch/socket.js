// One socket on which a page looks at many tables.
import { Client } from "../../sdk/threerows.js";
import { newClient } from "../identity.js";
import { server } from "../server.js";
import { useLayoutEffect, useState } from "../ui.js";

/** @import { Socket } from "../../sdk/threerows.js" */

/**
 * Open only while it is `wanted` and the tab is in view. It has a key only where a private club asks for one.
 * @param {boolean} wanted
 */
export function useSocket(wanted) {
  const [hidden, setHidden] = useState(document.hidden);
  const [socket, setSocket] = useState(/** @type {Socket | null} */ (null));
  useLayoutEffect(() => {
    const changed = () => setHidden(document.hidden);
    document.addEventListener("visibilitychange", changed);
    return () => document.removeEventListener("visibilitychange", changed);
  }, []);
  useLayoutEffect(() => {
    const opened =
      wanted && !hidden ? (server.members_only ? newClient() : new Client()).socket({ patience: Infinity }) : null;
    setSocket(opened);
    return () => opened?.close();
  }, [wanted, hidden]);
  return socket;
}
