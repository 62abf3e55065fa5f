import { written } from "../../cards/names.js";
import { lazy } from "../../lazy.js";
import { html } from "../../ui.js";
import { Felt } from "./felt.js";
import { cardsOf, rowsOf } from "./rows.js";

/** @import { ChinesePokerPlay } from "../../../sdk/types.js" */
/** @import { Drawing } from "../index.js" */

/** @param {readonly string[]} cards */
const asSet = (cards) => [...cards].sort().join();

/** @type {Drawing} */
export const chinesePoker = {
  hidesCards: true,
  Felt,
  Analysis: lazy(async () => (await import("./analysis.js")).Analysis),

  lay(events, seats, /** @type {ChinesePokerPlay | null} */ shown) {
    /** @type {ChinesePokerPlay} */
    const play = { cards: Array(seats).fill(null), settings: Array(seats).fill(null) };
    const toAct = new Set();
    for (const event of events) {
      if (event.type === "cards_dealt") {
        play.cards[event.seat] = event.cards ?? shown?.cards[event.seat] ?? null;
        toAct.add(event.seat);
      } else if (event.type === "hand_set") {
        play.settings[event.seat] = event.setting ?? shown?.settings[event.seat] ?? null;
        toAct.delete(event.seat);
      }
    }
    return { play, toAct: [...toAct] };
  },

  tell: (event, who) => (event.type === "hand_set" ? `${who(event.seat)} set a hand.` : undefined),

  madeForYou(event) {
    const setting = event.type === "hand_set" ? event.setting : null;
    if (!setting?.front) return setting ? `your hand was ${setting.surrender ? "surrendered" : "declared"}` : undefined;
    const rows = rowsOf(setting).map((row) => row.map(written).join("\u00a0"));
    return `your hand was set as ${rows.join(" / ")}`;
  },

  notation: () => html`<span class="quiet">ready</span>`,

  checkDeal({ events, ended }, shuffled) {
    const deck = shuffled("deal");
    const shown = /** @type {ChinesePokerPlay} */ (ended?.shown);
    const isShare = (/** @type {number} */ seat, /** @type {readonly string[] | null} */ cards) =>
      asSet(cards ?? []) === asSet(deck.slice(13 * seat, 13 * seat + 13));
    const dealt = events.every(
      (event) => event.type !== "cards_dealt" || !event.cards || isShare(event.seat, event.cards),
    );
    return [
      {
        claim: "Each seat got its thirteen cards of the shuffled deck",
        holds: dealt && shown.cards.every((cards, seat) => isShare(seat, cards)),
      },
      {
        claim: "The hands shown are made of those cards",
        holds: shown.settings.every(
          (setting, seat) => !setting || setting.surrender || isShare(seat, cardsOf(setting)),
        ),
      },
    ];
  },
};
