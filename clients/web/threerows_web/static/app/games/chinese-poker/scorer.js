import { h, html } from "../../ui.js";
import { capitalised } from "../../words.js";
import { ROWS, foulingRow } from "./rows.js";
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

  async fouls(client, /** @type {ChinesePokerPosition} */ { seats }, rules) {
    const judged = seats.map(async (setting, seat) => {
      const rows = ROWS.map((row) => setting[row] ?? []);
      const ranks = setting.front && (await client.rank("chinese-poker", rows, rules));
      const row = ranks ? foulingRow(ranks, rules) : null;
      if (!ranks || row === null) return [];
      const [above, below] = [row, row + 1].map((each) => `the ${ROWS[each]} (${ranks[each].label.toLowerCase()})`);
      return [
        { seat, fields: [`${seat}.${ROWS[row]}`, `${seat}.${ROWS[row + 1]}`], text: `${below} must beat ${above}` },
      ];
    });
    return (await Promise.all(judged)).flat();
  },

  foulRule: { name: "fouls", value: "penalize", label: "Penalize the foul" },

  debts: (/** @type {ChinesePokerResult} */ result) => result.pairs,

  /** @param {{position: ChinesePokerPosition, result: ChinesePokerResult, names: string[]}} props */
  Showdown({ position, result, names }) {
    const play = { cards: names.map(() => null), settings: position.seats };
    const heading = (/** @type {number} */ seat, /** @type {unknown} */ note) =>
      html`<div class="cluster"><h3 class="name">${names[seat]}</h3>${note}</div>`;
    return html`<section class="felt chinese-poker" aria-label="The showdown">
      ${h(ShownHands, { result, play, names, heading })}${h(Settlement, { result, names, own: null })}
    </section>`;
  },
};
