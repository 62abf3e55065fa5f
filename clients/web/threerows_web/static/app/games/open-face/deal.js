// Checking an open-face hand against its shuffle.
import { topOf } from "../../cards/names.js";
import { FIRST_ROUND, rowsIn } from "./play.js";

/** @import { OpenFacePlay } from "../../../sdk/types.js" */
/** @import { Hand } from "../../table/log.js" */
/** @import { Variant } from "./play.js" */

/** @param {Variant} variant @param {Hand} hand @param {(purpose: string) => string[]} shuffled */
export function checkDeal({ dealt, owned }, { events, ended }, shuffled) {
  const deck = shuffled("deal");
  const shown = /** @type {OpenFacePlay} */ (ended?.shown);

  /** Round by round, what was dealt and set comes from that round's cards; and in the end they are all there. */
  const follows = (/** @type {number} */ seat) => {
    const own = deck.slice(owned * seat, owned * (seat + 1));
    let [from, to] = [0, 0];
    const inTurn = events.every((event) => {
      if (event.type === "cards_dealt" && event.seat === seat) {
        [from, to] = [to, to + (shown.fantasyland[seat] || (to ? dealt : FIRST_ROUND))];
        return !event.cards || event.cards.join() === own.slice(from, to).join();
      }
      const set = event.type === "cards_set" && event.seat === seat ? rowsIn(event).flat() : [];
      return set.every((card) => own.slice(from, to).includes(card));
    });
    const all = [...rowsIn(shown.boards[seat] ?? {}), shown.cards[seat] ?? [], shown.discards[seat] ?? []].flat();
    return inTurn && all.sort().join() === own.slice(0, to).sort().join();
  };

  const cuts = events.filter((event) => event.type === "button_cut");
  return [
    ...cuts.map(({ cards }) => ({ claim: "The cut came from its own shuffle", holds: topOf(cards, shuffled("cut")) })),
    {
      claim: "Each seat set and discarded its own cards of the shuffled deck, round by round",
      holds: shown.boards.every((_, seat) => follows(seat)),
    },
  ];
}
