// This browser's own record of a table. A log can agree with itself and still not be the game that was played.
import { noteOn, notesOn } from "../store.js";

/** @import { Event } from "../../sdk/types.js" */
/** @import { Check } from "./check.js" */

/** Only the first one seen counts. @param {string} table @param {Event | undefined} first */
export function keepCommitment(table, first) {
  if (first?.type === "table_created" && !notesOn(table).commitment) noteOn(table, { commitment: first.commitment });
}

/** 128 random bits. Unlike `randomUUID`, `getRandomValues` also exists on plain HTTP. */
export const freshEntropy = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * What the log says against what was kept. `own` is whether this browser's entropy went into the shuffle.
 * @param {readonly Event[]} events From the first.
 * @returns {{checks: Check[], own: boolean}}
 */
export function checkRecord(events) {
  const [created] = events;
  if (created.type !== "table_created") return { checks: [], own: false };
  const { commitment, joined } = notesOn(created.table);
  const joins = events.filter((event) => event.type === "player_joined");
  const sent = joins.find(({ player, entropy }) => player === joined?.player && entropy === joined.entropy);
  // A seat that was given up, and perhaps taken again from another browser, left no entropy in the shuffle.
  const replaced = sent && joins.some(({ seat, seq }) => seat === sent.seat && seq > sent.seq);
  const own = joins.some(({ player }) => player === joined?.player) && !replaced;
  const which = events.some(({ type }) => type === "deck_replaced") ? "first commitment" : "commitment";
  const checks = [
    commitment && {
      claim: `The ${which} is the one that this browser first saw`,
      holds: commitment === created.commitment,
    },
    own && { claim: "The shuffle used the entropy that this browser sent", holds: Boolean(sent) },
  ];
  return { checks: checks.flatMap((check) => check || []), own };
}
