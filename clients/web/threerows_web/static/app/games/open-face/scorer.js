import { lazy } from "../../lazy.js";
import { ROWS } from "../chinese-poker/rows.js";
import { scorer as closedScorer } from "../chinese-poker/scorer.js";

const IN_FANTASYLAND = "In Fantasyland";
/** The sizes that matter only where a stay keeps its cards. */
const LARGER = [15, 16, 17];
const withCards = (/** @type {number} */ size) => `With ${size}`;

/** @type {import("../../scorer/page.js").Scorer} */
export const scorer = {
  shared: [],
  fields: closedScorer.fields,
  stances({ fantasyland, stay_keeps_cards }) {
    const larger = fantasyland === "progressive" && stay_keeps_cards ? LARGER.map(withCards) : [];
    return fantasyland === "none" ? ["Face up"] : ["Face up", IN_FANTASYLAND, ...larger];
  },
  position: (cardsIn, stances) => ({
    seats: stances.map((stance, seat) => {
      const [front, middle, back] = ROWS.map((row) => cardsIn(`${seat}.${row}`));
      const dealt = LARGER.find((size) => stance === withCards(size));
      return { front, middle, back, fantasyland: stance === IN_FANTASYLAND || Boolean(dealt), dealt };
    }),
  }),
  nextStance(result, seat, { stay_keeps_cards }) {
    const earned = result.seats[seat].fantasyland;
    return stay_keeps_cards && LARGER.includes(earned) ? withCards(earned) : earned ? IN_FANTASYLAND : null;
  },
  debts: closedScorer.debts,
  Showdown: lazy(async () => (await import("./showdown.js")).Scored),
};
