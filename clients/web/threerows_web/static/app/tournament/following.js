// A tournament, live.
import { withChat } from "../chat/lines.js";
import { useAnswer } from "../hooks.js";
import { newClient, noticeRefusal, useIdentity } from "../identity.js";
import { useLayoutEffect, useState } from "../ui.js";

/** @import { TournamentEvent, TournamentView } from "../../sdk/types.js" */
/** @import { Talking } from "../chat/lines.js" */
/**
 * @typedef {object} Followed
 * @property {TournamentView} [view]
 * @property {readonly TournamentEvent[]} events
 * @property {Talking} [stream]
 * @property {string} [problem]
 * @property {boolean} [lost]
 */

const WHOLE_VIEW_EVERY = 15000;

/**
 * Another render whenever it changes. With `history`, `events` is its whole log; with `chat`, `stream` has that.
 * @param {string} id @param {{history?: boolean, chat?: boolean}} [wanted]
 * @returns {Followed}
 */
export function useTournament(id, { history = false, chat = false } = {}) {
  const token = useIdentity().player?.token ?? null;
  const [state, setState] = useState(/** @type {Followed} */ ({ events: [] }));
  useLayoutEffect(() => {
    const wanted = { after: history ? 0 : undefined, chat, patience: Infinity };
    const followed = withChat(newClient().followTournament(id, wanted));
    const changed = () => {
      if (noticeRefusal(followed.error, token)) return;
      const status = { problem: followed.error?.message, lost: followed.state === "reconnecting" };
      const { view, events, live } = followed;
      setState((old) => (live && view ? { view, events, stream: followed, ...status } : { ...old, ...status }));
    };
    const stops = [followed.on("update", changed), followed.on("state", changed)];
    const reconnect = () => followed.reconnect();
    addEventListener("online", reconnect);
    return () => {
      removeEventListener("online", reconnect);
      for (const stop of stops) stop();
      followed.close();
    };
  }, [id, token]);

  // A socket carries only the top of a large field. The rest is read as each round starts, and now and then.
  const { view } = state;
  const inputs = [view?.round, view?.status];
  const whole = useAnswer(view?.abridged ? (client) => client.tournament(id) : null, inputs, {
    every: WHOLE_VIEW_EVERY,
  });
  return view?.abridged ? { ...state, view: whole.latest ?? view } : state;
}
