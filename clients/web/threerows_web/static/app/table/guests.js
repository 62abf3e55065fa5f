// Who a waiting table is kept for, and how long it waits.
import { useNames } from "../matchmaking/names.js";
import { h, html } from "../ui.js";
import { listed } from "../words.js";
import { Clock } from "./clock.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { Event, View } from "../../sdk/types.js" */

/** Names those who have not answered, and those who said no. @param {{view: View, player?: string}} props */
export function Guests({ view, player }) {
  const invited = (view.invited ?? []).filter((id) => !id.startsWith("bot-"));
  const names = useNames(invited);
  const named = (/** @type {(id: string) => boolean} */ wanted) =>
    listed(invited.flatMap((id, place) => (wanted(id) ? [id === player ? "you" : names[place]] : [])));
  const isSeated = (/** @type {string} */ id) => view.seats.some((occupant) => occupant?.player === id);
  const awaited = view.status === "waiting" && named((id) => !isSeated(id) && !view.declined.includes(id));
  const unexplained = named((id) => view.declined.includes(id) && !view.decline_notes.some((n) => n.player === id));
  const explained = view.decline_notes.map(
    (note) => `Declined by ${named((id) => id === note.player)}. ${note.message} `,
  );
  return html`<p class="name" aria-live="polite">
    ${awaited && `Waiting for an answer from ${awaited}. `}${explained}${unexplained && `Declined by ${unexplained}.`}
  </p>`;
}

/** @param {{connection: Table, view: View, attending: boolean}} props `attending` is for the host and the seated. */
export function Expiry({ connection, view, attending }) {
  if (!view.expires || view.queue) return null;
  const clock = h(Clock, { connection, deadline: view.expires });
  let text = ["Unless someone is waiting here, this table closes in ", clock];
  if (view.tournament) text = ["Whoever has not sat down forfeits the round in ", clock];
  else if (attending) text = ["This table stays open while you are on the site. If you go, it closes in ", clock];
  return html`<p class="fine expiry">${text}</p>`;
}

/** The players whom the host has sent away. @param {readonly Event[]} events From the first. */
export function removedFrom(events) {
  /** @type {string[]} */
  const seated = [];
  return events.flatMap((event) => {
    if (event.type === "player_joined") seated[event.seat] = event.player;
    return event.type === "player_left" && event.removed ? [seated[event.seat]] : [];
  });
}

/** Whether a player had a seat here, and has it no more. @param {readonly Event[]} events @param {string} [player] */
export function hasStoodUp(events, player) {
  const sat = events.filter((event) => event.type === "player_joined").findLast((event) => event.player === player);
  return Boolean(sat && events.slice(sat.seq).some((event) => event.type === "player_left" && event.seat === sat.seat));
}
