import { h, html } from "../../ui.js";
import { capitalised } from "../../words.js";
import { ROWS } from "./rows.js";
import { Settlement, ShownHands } from "./showdown.js";

/** @import { ChinesePokerPosition, ChinesePokerResult } from "../../../sdk/types.js" */

/** @type {import("../../scorer/page.js").Scorer} */
export const scorer = {
  shared: [],

  fields(seat, stance) {
    if (stance === "Surrendered") return [];
    if (stance === "Declared") return [{ id: `${seat}.all`, label: "Cards", size: 13 }];
    return ROWS.map((row) => ({ id: `${seat}.${row}`, label: capitalised(row), size: row === "front" ? 3 : 5 }));
  },

  stances: ({ surrender, naturals }) => [
    "Arranged",
    ...(surrender ? ["Surrendered"] : []),
    ...(naturals && naturals !== "none" ? ["Declared"] : []),
  ],

  position: (cardsIn, stances) => ({
    seats: stances.map((stance, seat) => {
      if (stance === "Surrendered") return { surrender: true };
      if (stance === "Declared") return { declare: cardsIn(`${seat}.all`) };
      return Object.fromEntries(ROWS.map((row) => [row, cardsIn(`${seat}.${row}`)]));
    }),
  }),

  debts: (/** @type {ChinesePokerResult} */ result) => result.pairs,

  /** @param {{position: ChinesePokerPosition, result: ChinesePokerResult, names: string[]}} props */
  Showdown({ position, result, names }) {
    const play = { cards: names.map(() => null), settings: position.seats };
    const heading = (/** @type {number} */ seat) => html`<h3 class="clipped">${names[seat]}</h3>`;
    return html`<section class="felt chinese-poker" aria-label="The showdown">
      ${h(ShownHands, { result, play, names, heading })}${h(Settlement, { result, names, own: null })}
    </section>`;
  },
};
