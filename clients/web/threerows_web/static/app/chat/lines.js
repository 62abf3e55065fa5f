// The lines of a table's or a tournament's chat, as they come over its socket.
import { useLayoutEffect, useState } from "../ui.js";

/** @import { ChatLine } from "../../sdk/types.js" */

/**
 * A connection that asked for `chat`.
 * @typedef {{chat: readonly ChatLine[], on: (type: "chat", listener: () => void) => () => void}} Talking
 */

/** A server with chat turned off sends no frame at all, not even an empty one. @type {WeakSet<Talking>} */
const offered = new WeakSet();

/**
 * Call this on a connection as it is made, so that its first frame is not missed.
 * @template {Talking} T
 * @param {T} stream
 */
export function withChat(stream) {
  stream.on("chat", () => offered.add(stream));
  return stream;
}

/** A hook: the lines, or null until the server has offered chat. @param {Talking} stream */
export function useLines(stream) {
  const [lines, setLines] = useState(/** @type {readonly ChatLine[] | null} */ (null));
  useLayoutEffect(() => {
    if (offered.has(stream)) setLines(stream.chat);
    return stream.on("chat", () => setLines(stream.chat));
  }, [stream]);
  return lines;
}
