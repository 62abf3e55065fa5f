// A table's chat.
import { Chat } from "../chat/chat.js";
import { h } from "../ui.js";

/** @import { TableProps } from "./page.js" */

/** There is none for someone who plays alone against bots, until a line is said. @param {TableProps} table */
export function Talk({ connection, view }) {
  const waitsForEnd = view.status === "playing" && (view.seat === null || view.seats[view.seat]?.resigned);
  return h(Chat, {
    stream: connection,
    say: (client, text) => client.say(view.table, text),
    status: view.status,
    where: { table: view.table },
    host: view.queue ? null : view.host,
    known: view.seats,
    audience: waitsForEnd ? "Players see this after the game" : "",
    unused: view.seat !== null && view.seats.every((occupant, seat) => seat === view.seat || occupant?.bot),
  });
}
