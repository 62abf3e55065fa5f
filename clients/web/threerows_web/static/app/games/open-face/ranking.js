// What a row is and pays while it grows, and whether a board can still be saved. Only advice: the server scores.
import { RANKS, SUITS } from "../../cards/names.js";
import { capitalised } from "../../words.js";
import { SIZES } from "./play.js";

/** @typedef {readonly string[]} Cards */

const [HIGH, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL] = Array(10).keys();
/** By how many there are of the two commonest ranks. @type {Record<number, number>} */
const SHAPES = { 41: QUADS, 40: QUADS, 32: FULL_HOUSE, 31: TRIPS, 30: TRIPS, 22: TWO_PAIR, 21: PAIR, 20: PAIR };
const ROYALTIES = [[], [0, 0, 0, 2, 4, 8, 12, 20, 30, 50], [0, 0, 0, 0, 2, 4, 6, 10, 15, 25]];
const NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");
const [FIVE, QUEEN, ACE] = [..."5QA"].map((rank) => RANKS.indexOf(rank));

/** @param {string} card */
const rankOf = (card) => RANKS.indexOf(card[0]);

/** A greater `strength` is stronger, across sizes too. @param {number[]} ranks At least one. @param {boolean} suited */
function judge(ranks, suited) {
  const counts = Array(13).fill(0);
  for (const rank of ranks) counts[rank]++;
  let deciding = [...new Set(ranks)].sort((a, b) => counts[b] - counts[a] || b - a);
  let category = SHAPES[10 * counts[deciding[0]] + (counts[deciding[1]] ?? 0)] ?? (suited ? FLUSH : HIGH);
  const wheel = deciding[0] === ACE && deciding[1] === FIVE;
  if (deciding.length === 5 && (wheel || deciding[0] - deciding[4] === 4)) {
    deciding = [deciding[Number(wheel)]];
    category = !suited ? STRAIGHT : deciding[0] === ACE ? ROYAL : STRAIGHT_FLUSH;
  }
  const strength = deciding.reduce((sum, rank, place) => sum + (rank + 1) * 16 ** (4 - place), category * 16 ** 5);
  return { category, top: deciding[0], strength };
}

/** @param {Cards} cards @param {string} suit */
const allOf = (cards, suit) => cards.every((card) => card[1] === suit);

/** @param {Cards} cards */
const judgeCards = (cards) => judge(cards.map(rankOf), cards.length === 5 && allOf(cards, cards[0][1]));

/** A row as it stands: its short name, and its royalty. @param {number} row @param {Cards} cards */
export function describe(row, cards) {
  if (!cards.length) return { name: "", royalty: 0 };
  const { category, top } = judgeCards(cards);
  const several = NAMES[top] + (NAMES[top] === "six" ? "es" : "s");
  const names = [`${NAMES[top]} high`, `pair of ${several}`, "two pair", `three ${several}`, "straight", "flush"];
  const name = [...names, "full house", `four ${several}`, "straight flush", "royal flush"][category];
  const inFront = category === TRIPS ? top + 10 : category === PAIR ? Math.max(0, top - FIVE) : 0;
  return { name: capitalised(name), royalty: row ? ROYALTIES[row][category] : inFront };
}

/**
 * Whether a row, as it stands, would earn Fantasyland for a board that does not foul.
 * @param {number} row @param {Cards} cards @param {boolean} staying @param {boolean} middleStays
 */
export function earnsFantasyland(row, cards, staying, middleStays) {
  if (!cards.length) return false;
  const { category, top } = judgeCards(cards);
  if (staying) return category >= [TRIPS, middleStays ? FULL_HOUSE : Infinity, QUADS][row];
  return row === 0 && (category === TRIPS || (category === PAIR && top >= QUEEN));
}

/**
 * Each way to fill a row from `pool`: the ranks that it takes, and for a flush the cards themselves.
 * @param {Cards} cards @param {number} size @param {Cards} pool @param {number[]} left How many of each rank.
 */
function fillings(cards, size, pool, left) {
  /** @type {{strength: number, ranks: number[], cards: string[]}[]} */
  const found = [];
  const held = cards.map(rankOf);
  const suits = size === 5 ? [...SUITS].filter((suit) => allOf(cards, suit)) : [];
  const extend = (/** @type {number[]} */ ranks) => {
    if (held.length + ranks.length < size) {
      for (let rank = ranks.at(-1) ?? 0; rank <= ACE; rank++) {
        if (ranks.filter((other) => other === rank).length < left[rank]) extend([...ranks, rank]);
      }
      return;
    }
    const all = [...held, ...ranks];
    // Unless the row is of one suit, and so is every card that could fill it.
    const plain = (/** @type {string} */ suit) => pool.some((card) => card[1] !== suit && ranks.includes(rankOf(card)));
    if (suits.every(plain)) found.push({ strength: judge(all, false).strength, ranks, cards: [] });
    for (const suit of new Set(all).size === 5 ? suits : []) {
      const needed = ranks.map((rank) => RANKS[rank] + suit);
      if (!needed.every((card) => pool.includes(card))) continue;
      found.push({ strength: judge(all, true).strength, ranks, cards: needed });
    }
  };
  extend([]);
  return found;
}

/**
 * Whether the board fouls however it is filled from `pool`. It never warns falsely. Rows other than flushes take
 * ranks, not cards, so it misses the rare row that is forced into too strong a flush by what the others need.
 * @param {readonly Cards[]} rows @param {Cards} pool
 */
export function mustFoul(rows, pool) {
  if (rows.flat().length < 3) return false;
  const left = [...RANKS].map((rank) => pool.filter((card) => card[0] === rank).length);
  const [fronts, middles, backs] = rows.map((cards, row) => fillings(cards, SIZES[row], pool, left));
  const weakest = Math.min(...fronts.map(({ strength }) => strength));
  const strongest = Math.max(...backs.map(({ strength }) => strength));
  const fit = (/** @type {typeof fronts} */ ...parts) => {
    const [ranks, cards] = [parts.flatMap((part) => part.ranks), parts.flatMap((part) => part.cards)];
    const enough = ranks.every((rank) => ranks.filter((other) => other === rank).length <= left[rank]);
    return enough && new Set(cards).size === cards.length;
  };
  const works = (/** @type {typeof fronts[0]} */ middle) =>
    backs.some(
      (back) =>
        back.strength >= middle.strength &&
        fit(middle, back) &&
        fronts.some((front) => front.strength <= middle.strength && fit(front, middle, back)),
    );
  return !middles.some((middle) => middle.strength >= weakest && middle.strength <= strongest && works(middle));
}
