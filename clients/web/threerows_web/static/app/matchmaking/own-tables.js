// The open tables that the player hosts, sits at or is invited to. `stay-online.js` keeps them up to date.
import { Store } from "../store.js";

/** @import { Summary } from "../../sdk/types.js" */

/**
 * @typedef {object} OwnTable
 * @property {Summary} view
 * @property {readonly number[]} [online] The seats whose players are there, once that is known.
 * @property {Set<string>} met The players who have been seen there. Others may be playing without a socket.
 */

/** Newest first. */
export const ownTables = new Store(/** @type {OwnTable[]} */ ([]));

/** @param {Summary} view */
export const awaitsMe = ({ seat, to_act }) => seat !== null && to_act.includes(seat);

/** The host has a say, except in a quick match or a tournament. @param {Summary} view @param {string} [player] */
export const isOwner = (view, player) => view.host === player && !view.queue && !view.tournament;

/** Whether a seat is kept for `player`, who has yet to answer. @param {Summary} view @param {string} [player] */
export const isInvited = (view, player = "") =>
  view.status === "waiting" &&
  Boolean(view.invited?.includes(player)) &&
  !view.declined.includes(player) &&
  !view.seats.some((occupant) => occupant?.player === player);

/** The seats of the other people at a table, and of those who have not been seen to go. @param {OwnTable} table */
export function company({ view, online, met }) {
  const seated = view.seats.flatMap((occupant, seat) =>
    occupant && !occupant.bot && seat !== view.seat ? [seat] : [],
  );
  return { seated, there: seated.filter((seat) => online?.includes(seat) || !met.has(view.seats[seat]?.player ?? "")) };
}
