import { lazy } from "../../lazy.js";
import { ROWS } from "../chinese-poker/rows.js";
import { scorer as closedScorer } from "../chinese-poker/scorer.js";

const IN_FANTASYLAND = "In Fantasyland";

/** @type {import("../../scorer/page.js").Scorer} */
export const scorer = {
  shared: [],
  fields: closedScorer.fields,
  stances: ({ fantasyland }) => (fantasyland === "none" ? ["Face up"] : ["Face up", IN_FANTASYLAND]),
  position: (cardsIn, stances) => ({
    seats: stances.map((stance, seat) => {
      const [front, middle, back] = ROWS.map((row) => cardsIn(`${seat}.${row}`));
      return { front, middle, back, fantasyland: stance === IN_FANTASYLAND };
    }),
  }),
  nextStance: (result, seat) => (result.seats[seat].fantasyland ? IN_FANTASYLAND : null),
  debts: closedScorer.debts,
  Showdown: lazy(async () => (await import("./showdown.js")).Scored),
};
