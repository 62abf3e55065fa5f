// Where an open-face hand's cards lie, from its events.
import { deckFrom } from "../../cards/names.js";
import { range } from "../../ui.js";
import { ROWS } from "../chinese-poker/rows.js";

/** @import { Event, OpenFacePlay, OpenFaceResult } from "../../../sdk/types.js" */

/**
 * @typedef {object} Variant
 * @property {number} dealt In each round after the first.
 * @property {number} set
 * @property {number} owned The stretch of the deck from which one seat is dealt.
 * @property {boolean} middleStays Whether a full house in the middle stays in Fantasyland, with no house rule.
 */

/**
 * @typedef {object} Place One seat's cards. Null stands for one that is face down.
 * @property {(string | null)[][]} rows
 * @property {(string | null)[]} held
 * @property {(string | null)[]} discards
 * @property {number} fantasyland The cards dealt at once, or 0.
 */

/** @typedef {{variant: Variant, button: number, places: Place[], shown: OpenFacePlay | null}} Play */
/** @typedef {import("../../table/scene.js").Scene<Play, OpenFaceResult>} Scene */
/** @typedef {Partial<Record<typeof ROWS[number], readonly string[] | null>>} Rows */

/** @type {Variant} */
export const PINEAPPLE = { dealt: 3, set: 2, owned: 17, middleStays: false };
/** @type {Variant} */
export const CLASSIC = { dealt: 1, set: 1, owned: 13, middleStays: true };

const DECK = deckFrom("2");
export const SIZES = [3, 5, 5];
export const FIRST_ROUND = 5;
export const BOARD_SIZE = 13;

/** @param {Variant} variant @param {{fantasyland?: string}} rules */
export function fantasylandSizes(variant, { fantasyland }) {
  const least = variant === CLASSIC ? BOARD_SIZE : BOARD_SIZE + 1;
  return range(fantasyland === "none" ? 0 : fantasyland === "progressive" ? 4 : 1).map((more) => least + more);
}

/** Those of a move, an event or a board. @param {Rows} holder */
export const rowsIn = (holder) => ROWS.map((row) => [...(holder[row] ?? [])]);

/** @param {readonly (string | null)[]} cards */
export const faceUp = (cards) => cards.filter((card) => card !== null);

/** @param {number} count @returns {null[]} */
export const faceDown = (count) => Array(count).fill(null);

/** How many of the cards in its hand a seat must set. @param {Place} place @param {Variant} variant */
export const toSet = ({ fantasyland, rows }, { set }) =>
  fantasyland ? BOARD_SIZE : rows.flat().length ? set : FIRST_ROUND;

/** @param {Variant} variant @param {Event[]} events @param {number} seats @param {OpenFacePlay | null} shown */
export function lay(variant, events, seats, shown) {
  /** @type {Place[]} */
  const places = range(seats).map(() => ({ rows: [[], [], []], held: [], discards: [], fantasyland: 0 }));
  let button = 0;
  for (const event of events) {
    if (event.type === "button_placed") {
      button = event.button;
      places.forEach((place, seat) => (place.fantasyland = event.fantasyland[seat]));
    } else if (event.type === "cards_dealt") {
      const place = places[event.seat];
      const count = place.fantasyland || (place.rows.flat().length ? variant.dealt : FIRST_ROUND);
      place.held = event.cards ? [...event.cards] : faceDown(count);
    } else if (event.type === "cards_set") {
      const place = places[event.seat];
      const known = event.front ? event : shown?.boards[event.seat];
      /** @type {Place["rows"]} */
      const added = known ? rowsIn(known) : SIZES.map(faceDown);
      const thrown = place.held.includes(null)
        ? faceDown(place.held.length - added.flat().length)
        : place.held.filter((card) => !added.flat().includes(card));
      place.rows = place.rows.map((cards, row) => [...cards, ...added[row]]);
      place.discards = [...place.discards, ...thrown].map(
        (card, nth) => card ?? shown?.discards[event.seat]?.[nth] ?? null,
      );
      place.held = [];
    }
  }
  const holding = range(seats)
    .map((step) => (button + 1 + step) % seats)
    .filter((seat) => places[seat].held.length);
  const toAct = places[holding[0]]?.fantasyland ? holding : holding.slice(0, 1);
  return { play: { variant, button, places, shown }, toAct };
}

/** A seat's hand. Where a replay reveals it, it is what the seat went on to set and discard. @param {Scene} scene @param {number} seat */
export function heldBy({ play: { places, shown }, hand, cursor }, seat) {
  const { held, discards } = places[seat];
  if (!shown || !held.includes(null)) return held;
  const next = hand.events.find((event) => event.seq > cursor.seq && event.type === "cards_set" && event.seat === seat);
  if (next?.type !== "cards_set") return shown.cards[seat] ?? held;
  const set = rowsIn(next.front ? next : (shown.boards[seat] ?? {})).flat();
  return [...set, ...(shown.discards[seat] ?? []).slice(discards.length)].slice(0, held.length);
}

/** The cards that a seat, or a spectator, has not seen in this hand. @param {Play} play @param {number | null} viewer */
export function liveCards({ places }, viewer) {
  const seen = places.flatMap(({ rows, held, discards, fantasyland }, seat) =>
    seat === viewer ? [...rows.flat(), ...held, ...discards] : fantasyland ? [] : rows.flat(),
  );
  return DECK.filter((card) => !seen.includes(card));
}

/** The moment on show as a view has it, with the cards that the hand's end shows. @param {Scene} scene @returns {OpenFacePlay} */
export function inView(scene) {
  const { places, button } = scene.play;
  return {
    button,
    boards: places.map(({ rows }) => ({ front: faceUp(rows[0]), middle: faceUp(rows[1]), back: faceUp(rows[2]) })),
    cards: places.map((_, seat) => faceUp(heldBy(scene, seat))),
    discards: places.map(({ discards }) => faceUp(discards)),
    fantasyland: places.map(({ fantasyland }) => fantasyland),
  };
}
