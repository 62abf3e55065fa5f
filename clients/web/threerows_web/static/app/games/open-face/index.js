// Pineapple and Open-face Chinese Poker, which differ only in their `Variant`.
import { lazy } from "../../lazy.js";
import { ROWS } from "../chinese-poker/rows.js";
import { scorer as closedScorer } from "../chinese-poker/scorer.js";
import { Mini } from "./board.js";
import { checkDeal } from "./deal.js";
import { finePoints, lessons, picture } from "./guide.js";
import { DECK, lay } from "./play.js";
import { madeForYou, notation, remark, tell } from "./words.js";

/** @import { Game } from "../index.js" */
/** @import { Variant } from "./play.js" */

const IN_FANTASYLAND = "In Fantasyland";

/** @type {Game["scorer"]} */
const scorer = {
  shared: [],
  fields: closedScorer.fields,
  stances: ({ fantasyland }) => (fantasyland === "none" ? ["Face up"] : ["Face up", IN_FANTASYLAND]),
  position: (cardsIn, stances) => ({
    seats: stances.map((stance, seat) => {
      const [front, middle, back] = ROWS.map((row) => cardsIn(`${seat}.${row}`));
      return { front, middle, back, fantasyland: stance === IN_FANTASYLAND };
    }),
  }),
  debts: closedScorer.debts,
  Showdown: lazy(async () => (await import("./showdown.js")).Scored),
};

/** @param {Pick<Game, "id" | "name" | "tagline">} about @param {Variant} variant @returns {Game} */
const openFaceGame = (about, variant) => ({
  ...about,
  deck: DECK,
  hidesCards: true,
  seatName: (seat) => `Seat ${seat + 1}`,
  Picture: () => picture(variant),
  Mini,
  lessons: () => lessons(variant),
  finePoints: () => finePoints(variant),
  lay: (events, seats, shown) => lay(variant, events, seats, shown),
  checkDeal: (hand, shuffled) => checkDeal(variant, hand, shuffled),
  tell,
  madeForYou,
  notation,
  remark,
  scorer,
  Felt: lazy(async () => (await import("./felt.js")).Felt),
  Aside: lazy(async () => (await import("./live.js")).Aside),
  Analysis: lazy(async () => (await import("./analysis.js")).Analysis),
});

export const openFaceGames = [
  openFaceGame(
    {
      id: "pineapple",
      name: "Pineapple",
      tagline: "For two or three. Build three hands face up, keeping two cards of every three, and chase Fantasyland.",
    },
    { dealt: 3, set: 2, owned: 17, middleStays: false },
  ),
  openFaceGame(
    {
      id: "open-face",
      name: "Open-face Chinese Poker",
      tagline: "For two to four. The classic: five cards, then one at a time, and no way to take one back.",
    },
    { dealt: 1, set: 1, owned: 13, middleStays: true },
  ),
];
