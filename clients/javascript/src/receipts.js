// What ties a log to the game that you played: the commitment seen before joining, and the entropy sent.

import { ThreeRowsError, hasCode } from "./errors.js";

/** @import * as Wire from "./types.js" */
/** @import { Client } from "./client.js" */

/**
 * `player` and `entropy` are `null` until a join has been accepted. `commitment` is `null` if it could not be read
 * first, as through a relay that passes only sockets.
 * @typedef {{commitment: string | null, player: string | null, entropy: string | null}} Receipt
 */

const MAX_RECEIPTS = 10_000;

/**
 * Receipts by table id. Past its bound it forgets the oldest.
 * @extends {Map<string, Receipt>}
 */
export class Receipts extends Map {
  /**
   * @param {string} table
   * @param {Receipt} receipt
   */
  set(table, receipt) {
    super.set(table, receipt);
    if (this.size > MAX_RECEIPTS) this.delete(this.keys().next().value ?? "");
    return this;
  }
}

/**
 * Keep a table's commitment, unless one is kept already.
 * @param {Client} client
 * @param {string} table
 * @param {readonly Wire.Event[]} events Those at hand, which may start with the first.
 */
export async function seeCommitment(client, table, events) {
  if (client.receipts.has(table)) return;
  let [first] = events;
  try {
    if (first?.seq !== 1) [first] = (await client.events(table, { limit: 1 })).events;
  } catch (error) {
    if (!hasCode(error, "bad_response")) throw error;
  }
  const commitment = first?.type === "table_created" ? first.commitment : null;
  if (!client.receipts.has(table)) client.receipts.set(table, { commitment, player: null, entropy: null });
}

/**
 * @param {Receipts} receipts
 * @param {Wire.View} view The one that shows the join.
 * @param {Wire.Join} join
 */
export function keepEntropy(receipts, { table, seat, seats }, join) {
  const receipt = receipts.get(table);
  const player = seat === null ? null : seats[seat]?.player;
  if (receipt && player) receipts.set(table, { ...receipt, player, entropy: join.entropy ?? "" });
}

/**
 * A table's events, as far as they went at the call.
 * @param {Client} client
 * @param {string} table
 */
export async function wholeLog(client, table) {
  const first = await client.events(table, { limit: 1000 });
  const events = [...first.events];
  for (let page = first; page.events.length && events.length < first.seq; events.push(...page.events)) {
    page = await client.events(table, { after: events.length, limit: 1000 });
  }
  return events;
}

/**
 * The first hand, dealt or to come, that the table's first commitment does not cover.
 * @param {readonly Wire.Event[]} events
 */
export function firstReplacedHand(events) {
  let hand = 0;
  for (const event of events) {
    if (event.type === "hand_started") hand = event.hand;
    if (event.type === "deck_replaced") return hand + 1;
  }
  return null;
}

/**
 * @param {Receipt} receipt
 * @param {readonly Wire.Event[]} events
 * @param {boolean} whole They hold all that happened before play, so the join must be among them.
 */
export function checkEvents({ commitment, player, entropy }, events, whole) {
  const [first] = events;
  if (!commitment && whole)
    throw new ThreeRowsError("tampered", "The table's commitment was not shown before the join.");
  if (commitment && (first?.type === "table_created" ? first.commitment !== commitment : whole)) {
    throw new ThreeRowsError("tampered", "The table's commitment is not the one first seen.");
  }
  const joins = events.flatMap((event) => (event.type === "player_joined" && event.player === player ? [event] : []));
  if (player && (whole || joins.length) && joins.at(-1)?.entropy !== entropy) {
    throw new ThreeRowsError("tampered", "The table's log does not have the entropy that was sent.");
  }
}
