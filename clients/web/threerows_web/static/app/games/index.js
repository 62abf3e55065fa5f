// All that the rest of the client knows of a game. None of it decides: the server says what is legal and who won.
// What the lobby shows of each is here. A game's folder is fetched only by the pages that draw its cards.
import { Card, Fan } from "../cards/card.js";
import { deckFrom } from "../cards/names.js";
import { OnDemand } from "../lazy.js";
import { h, html, range } from "../ui.js";

/** @import { Event, MoveAnalysis, View } from "../../sdk/types.js" */
/** @import { Check } from "../fairness/check.js" */
/** @import { Hand } from "../table/log.js" */
/** @import { Scene } from "../table/scene.js" */

/**
 * @typedef {object} Listing What any page can know of a game.
 * @property {View["game"]} id
 * @property {string} name
 * @property {string} tagline
 * @property {string[]} deck
 * @property {(seat: number) => string} seatName
 * @property {Record<string, number>} [optionSeats] The options that apply at one table size only.
 * @property {string} [ratedRules] Which house rules a rated game may have, if any.
 * @property {() => any} Picture For the lobby.
 * @property {OnDemand<(props: {view: View}) => any>} mini A small board for lists, from a spectator's view of a hand.
 * @property {OnDemand<Drawing>} drawing
 */

/**
 * @typedef {object} Drawing What a table needs of its game.
 * @property {boolean} hidesCards Whether a replay has anything to reveal.
 * @property {(events: Event[], seats: number, shown: any) => {play: any, toAct: number[]}} lay
 *   Where the cards lie after a hand's first `events`. `shown`, if given, supplies those that were hidden.
 * @property {(scene: Scene) => unknown} [inView] The play as a view has it, if `lay` gives it another shape.
 * @property {(event: Event, who: (seat: number) => string) => string | undefined} tell An event, for a screen reader.
 * @property {(event: Event) => string | undefined} [madeForYou] Ends the sentence “Time ran out, so …”.
 * @property {(props: {scene: Scene, footer: unknown}) => any} Felt `footer` stands in for the game's own controls.
 * @property {(props: {scene: Scene}) => any} [Aside]
 * @property {(event: Event, judged?: MoveAnalysis) => unknown} notation A move, for the move list.
 * @property {(props: {scene: Scene, moves: MoveAnalysis[]}) => any} Analysis
 * @property {(scene: Scene) => unknown} [remark] What the analysis says of the move on show, for under the cards.
 * @property {(hand: Hand, shuffled: (purpose: string) => string[]) => Check[]} checkDeal
 */

/** @typedef {Listing & Drawing} Game */

/** @param {string} cards @param {string} [look] */
const fan = (cards, look) => h(Fan, { cards: cards.split(" "), class: look });

/** @param {string[]} rows Front to back. @param {string} held */
function openPicture(rows, held) {
  const laid = ["front", "middle", "back"].map((name, row) => {
    const cards = rows[row].split(" ");
    const vacancies = range((row ? 5 : 3) - cards.length).map(() => html`<span class="vacancy" />`);
    return html`<div class=${name} role="group" aria-label=${name}>
      <span class="fan">${cards.map((card) => h(Card, { card }))}${vacancies}</span>
    </div>`;
  });
  return html`<div class="open-picture"><div class="three-rows open-board">${laid}</div>${fan(held)}</div>`;
}

const thirteenCards = { deck: deckFrom("2"), seatName: (/** @type {number} */ seat) => `Seat ${seat + 1}` };
const openMini = new OnDemand(async () => (await import("./open-face/board.js")).Mini);

/** @type {Listing[]} */
export const GAMES = [
  {
    id: "east-west",
    name: "East-West",
    tagline: "A duel for two by Reiner Knizia. Draw a card, pick a row, and win two rows of three.",
    deck: deckFrom("7"),
    seatName: (seat) => (seat ? "East" : "West"),
    Picture: () =>
      html`<div class="duel">${fan("Ks Kd As")}${h(Card, { card: "Ah", class: "marked" })}${fan("Qh Jh Th")}</div>`,
    mini: new OnDemand(async () => (await import("./east-west/rows.js")).Mini),
    drawing: new OnDemand(async () => (await import("./east-west/index.js")).eastWest),
  },
  {
    id: "chinese-poker",
    name: "Chinese Poker",
    tagline: "For two to four. Split thirteen cards into three hands in secret, then compare with everyone.",
    ...thirteenCards,
    optionSeats: { home_run: 4 },
    Picture: () => fan("8c 8h 4h 4c 9s Jd Js 2h 6h Th Qh Kh As", "arc"),
    mini: new OnDemand(async () => (await import("./chinese-poker/rows.js")).Mini),
    drawing: new OnDemand(async () => (await import("./chinese-poker/index.js")).chinesePoker),
  },
  {
    id: "pineapple",
    name: "Pineapple",
    tagline: "For two or three. Build three hands face up, keeping two cards of every three, and chase Fantasyland.",
    ...thirteenCards,
    ratedRules: "A rated game has the default rules, or is progressive.",
    Picture: () => openPicture(["Qs Qh", "7d 7c As", "Kd Td 8d 4d"], "Ah 2d 9c"),
    mini: openMini,
    drawing: new OnDemand(async () => (await import("./open-face/index.js")).pineapple),
  },
  {
    id: "open-face",
    name: "Open-face Chinese Poker",
    tagline: "For two to four. The classic: five cards, then one at a time, and no way to take one back.",
    ...thirteenCards,
    Picture: () => openPicture(["Kc", "9s 9h 5c", "Js Jh 6d 6c"], "Jd"),
    mini: openMini,
    drawing: new OnDemand(async () => (await import("./open-face/index.js")).classic),
  },
];

/** @param {string | null | undefined} id */
export const gameFor = (id) => GAMES.find((game) => game.id === id);

const noDrawing = /** @type {OnDemand<Drawing | null>} */ (new OnDemand(async () => null));

/**
 * A hook: a game with its drawing. Undefined until that and `id` have come, and null if the game cannot be drawn.
 * @param {string | undefined} id
 * @returns {Game | null | undefined}
 */
export function useGame(id) {
  const listing = gameFor(id);
  const drawing = (listing?.drawing ?? noDrawing).use();
  if (!listing) return id === undefined ? undefined : null;
  return drawing && { ...listing, ...drawing };
}
