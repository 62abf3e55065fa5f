// Works a finished hand's shuffle out again from what the log published, trusting nothing that the server computed.
import { checkRecord } from "./record.js";
import { sha256 } from "./sha256.js";

/** @import { Event } from "../../sdk/types.js" */
/** @import { Game } from "../games/index.js" */
/** @import { Hand } from "../table/log.js" */

/** @typedef {{claim: string, holds: boolean}} Check */

/** @param {readonly string[]} cards @param {readonly string[]} deck */
export const topOf = (cards, deck) => cards.every((card, place) => card === deck[place]);

/**
 * @param {Game} game
 * @param {readonly Event[]} events The table's, from the first.
 * @param {Hand} hand One that has ended.
 */
export function checkHand(game, events, hand) {
  const commitment = events[0].type === "table_created" ? events[0].commitment : "";
  const seed = hand.ended?.seed ?? "";
  /** @type {string[]} */
  const entropies = [];
  for (const event of events.slice(0, hand.events[0].seq)) {
    if (event.type === "player_joined") entropies[event.seat] = event.entropy;
  }
  const mix = entropies.join(",");
  const shuffled = (/** @type {string} */ purpose) =>
    game.deck
      .map((card) => sha256(`${seed}|${mix}|${purpose}|${card}`) + card)
      .sort()
      .map((keyed) => keyed.slice(-2));

  let link = seed;
  for (let step = 0; step < hand.number; step++) link = sha256(link);
  const committed = {
    claim: "The seed matches the commitment made before anyone sat down",
    holds: link === commitment,
  };
  const record = checkRecord(events);
  const checks = [committed, ...record.checks, ...game.checkDeal(hand, shuffled)];
  return { commitment, seed, mix, deck: shuffled("deal"), checks, own: record.own };
}
