// A move on its way to the server, for any game.
import { explained } from "../hooks.js";
import { useRef, useState } from "../ui.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { Move } from "../../sdk/types.js" */

/** Tells one turn from the next. @param {Table} connection */
const turnAt = ({ view }) => JSON.stringify([view?.hand, view?.legal[0]]);

/**
 * `sending` is the move until the table shows it. `problem` is why it was refused, until the turn changes.
 * @param {Table} connection
 */
export function useSending(connection) {
  const [last, setLast] = useState(/** @type {{turn?: string, move?: Move, problem?: string}} */ ({}));
  const underWay = useRef("");

  /** @param {Move} move */
  async function send(move) {
    const turn = turnAt(connection);
    if (underWay.current === turn) return;
    underWay.current = turn;
    setLast({ turn, move });
    const refusal = await connection.send(move).then(() => "", explained);
    if (underWay.current !== turn) return;
    underWay.current = "";
    const now = turnAt(connection);
    setLast({ turn: now, problem: refusal && now !== turn ? "Your last move came too late to be played." : refusal });
  }

  const { move, problem } = last.turn === turnAt(connection) ? last : {};
  return { send, sending: move ?? null, problem, forget: () => problem && setLast({}) };
}

/** What to say under a move that is on its way. @param {Table} connection */
export const sendingNote = ({ state }) => (state === "open" ? "" : "It is sent as soon as the connection is back.");
