// Pineapple and Open-face Chinese Poker, which differ only in their `Variant`.
import { lazy } from "../../lazy.js";
import { checkDeal } from "./deal.js";
import { Felt } from "./felt.js";
import { Aside } from "./live.js";
import { CLASSIC, PINEAPPLE, inView, lay } from "./play.js";
import { madeForYou, notation, remark, tell } from "./words.js";

/** @import { Drawing } from "../index.js" */
/** @import { Variant } from "./play.js" */

const Analysis = lazy(async () => (await import("./analysis.js")).Analysis);

/** @param {Variant} variant @returns {Drawing} */
const drawingOf = (variant) => ({
  hidesCards: true,
  lay: (events, seats, shown) => lay(variant, events, seats, shown),
  checkDeal: (hand, shuffled) => checkDeal(variant, hand, shuffled),
  inView,
  tell,
  madeForYou,
  notation,
  remark,
  Felt,
  Aside,
  Analysis,
});

export const pineapple = drawingOf(PINEAPPLE);
export const classic = drawingOf(CLASSIC);
