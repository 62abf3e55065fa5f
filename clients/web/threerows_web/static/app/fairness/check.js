// Works a finished hand's shuffle out again from what the log published, trusting nothing that the server computed.
import { checkRecord } from "./record.js";
import { sha256 } from "./sha256.js";

/** @import { Event } from "../../sdk/types.js" */
/** @import { Game } from "../games/index.js" */
/** @import { Hand } from "../table/log.js" */

/** @typedef {{claim: string, holds: boolean}} Check */

/** @param {readonly string[]} cards @param {readonly string[]} deck */
export const topOf = (cards, deck) => cards.every((card, place) => card === deck[place]);

/** What no check can show once a deck was replaced. @param {number} hand The first of the new deck. */
export const replacedDeck = (hand) =>
  `The deck was replaced. From hand ${hand} on, the server chose its seed after it had the players' entropy, so it ` +
  "could have picked those deals.";

/**
 * @param {Game} game
 * @param {readonly Event[]} events The table's, from the first.
 * @param {Hand} hand One that has ended.
 */
export function checkHand(game, events, hand) {
  const seed = hand.ended?.seed ?? "";
  /** @type {string[]} */
  let entropies = [];
  // The chain in force, and the hand after which it starts.
  let [commitment, after, dealt, replacedFrom] = ["", 0, 0, 0];
  for (const event of events.slice(0, hand.events[0].seq)) {
    if (event.type === "table_created" || event.type === "deck_replaced")
      [commitment, after] = [event.commitment, dealt];
    if (event.type === "deck_replaced") replacedFrom ||= dealt + 1;
    if (event.type === "hand_started") dealt = event.hand;
    if (event.type === "player_joined") entropies[event.seat] = event.entropy;
    if (event.type === "seats_closed") entropies = event.kept.map((seat) => entropies[seat]);
  }
  const mix = entropies.join(",");
  const shuffled = (/** @type {string} */ purpose) =>
    game.deck
      .map((card) => sha256(`${seed}|${mix}|${purpose}|${card}`) + card)
      .sort()
      .map((keyed) => keyed.slice(-2));

  let link = seed;
  for (let step = after; step < hand.number; step++) link = sha256(link);
  const committed = {
    claim: `The seed matches the commitment made ${replacedFrom ? "when the deck was replaced" : "before anyone sat down"}`,
    holds: link === commitment,
  };
  const record = checkRecord(events);
  const checks = [committed, ...record.checks, ...game.checkDeal(hand, shuffled)];
  return {
    commitment,
    seed,
    links: hand.number - after,
    mix,
    deck: shuffled("deal"),
    checks,
    own: record.own,
    replacedFrom,
  };
}
