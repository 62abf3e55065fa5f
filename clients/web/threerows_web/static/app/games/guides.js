// How to play each game, for the rules page and the waiting room.
import * as chinesePoker from "./chinese-poker/guide.js";
import * as eastWest from "./east-west/guide.js";
import * as openFace from "./open-face/guide.js";
import { CLASSIC, PINEAPPLE } from "./open-face/play.js";

/** @import { Listing } from "./index.js" */

/**
 * @typedef {object} Guide
 * @property {(game: Listing) => {title: string, text: string, picture: unknown}[]} lessons
 * @property {() => {title: string, points: unknown[]}[]} finePoints What the lessons leave out.
 */

/** @param {import("./open-face/play.js").Variant} variant @returns {Guide} */
const openFaceGuide = (variant) => ({
  lessons: (game) => openFace.lessons(game, variant),
  finePoints: () => openFace.finePoints(variant),
});

/** @type {Record<Listing["id"], Guide>} */
export const GUIDES = {
  "east-west": eastWest,
  "chinese-poker": chinesePoker,
  pineapple: openFaceGuide(PINEAPPLE),
  "open-face": openFaceGuide(CLASSIC),
};
