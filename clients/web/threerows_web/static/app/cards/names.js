// Cards as people read, write and sort them.

export const RANKS = "23456789TJQKA";
export const SUITS = "shdc";

/** @type {Record<string, string>} */
const SYMBOLS = { s: "♠", h: "♥", d: "♦", c: "♣" };
/** @type {Record<string, string>} */
const SUIT_NAMES = { s: "spades", h: "hearts", d: "diamonds", c: "clubs" };
const RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");

/** Every card from `lowest` up, suit by suit. @param {string} lowest */
export const deckFrom = (lowest) =>
  [...SUITS].flatMap((suit) => [...RANKS.slice(RANKS.indexOf(lowest))].map((rank) => rank + suit));

/** @param {readonly string[]} cards @param {readonly string[]} deck */
export const topOf = (cards, deck) => cards.every((card, place) => card === deck[place]);

/** @param {string} card */
export const rankMark = (card) => card[0].replace("T", "10");

/** `10♥`. The selector after the symbol keeps phones from drawing an emoji. @param {string} card */
export const written = (card) => `${rankMark(card)}${SYMBOLS[card[1]]}\ufe0e`;

/** `ten of hearts`. @param {string} card */
export const spoken = (card) => `${RANK_NAMES[RANKS.indexOf(card[0])]} of ${SUIT_NAMES[card[1]]}`;

/** @typedef {(a: string, b: string) => number} Order */

/** @type {Order} */
const rankGap = (a, b) => RANKS.indexOf(b[0]) - RANKS.indexOf(a[0]);
/** Black and red alternate, so that neighbouring suits stand apart. @type {Order} */
const suitGap = (a, b) => "shcd".indexOf(a[1]) - "shcd".indexOf(b[1]);
/** @type {Order} */
export const byRank = (a, b) => rankGap(a, b) || suitGap(a, b);
/** @type {Order} */
export const bySuit = (a, b) => suitGap(a, b) || rankGap(a, b);

/** Cards of a kind together and first, as a hand is laid down. @param {readonly string[]} cards */
export function tidied(cards) {
  const kind = (/** @type {string} */ card) => cards.filter((other) => other[0] === card[0]).length;
  return [...cards].sort((a, b) => kind(b) - kind(a) || byRank(a, b));
}

/**
 * The cards in a line such as `10h, Th T♥` or `AsKd`, and the words that are no cards.
 * @param {string} text
 */
export function readCards(text) {
  const plain = text
    .replace(/[\ufe0e\ufe0f]/g, "")
    .replace(/\s*([♠♤♥♡♦♢♣♧])/g, (_, symbol) => "sshhddcc"["♠♤♥♡♦♢♣♧".indexOf(symbol)]);
  const words = plain.split(/[\s,;]+/).filter(Boolean);
  const readable = (/** @type {string} */ word) => /^((10|[2-9tjqka])[shdc])+$/i.test(word);
  const cards = words.filter(readable).flatMap((word) => word.replaceAll("10", "T").match(/../g) ?? []);
  return {
    cards: cards.map((card) => card[0].toUpperCase() + card[1].toLowerCase()),
    unreadable: words.filter((word) => !readable(word)),
  };
}
