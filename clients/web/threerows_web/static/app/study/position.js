// A position as the address holds it, for the analysis board and the puzzles.
import { study as chinesePoker } from "../games/chinese-poker/study.js";
import { study as eastWest } from "../games/east-west/study.js";
import { classic, pineapple } from "../games/open-face/study.js";
import { readRules, ruleKey } from "../parts/house-rules.js";
import { readEntries } from "../scorer/entries.js";
import { range } from "../ui.js";

/** @import { BareMove, GameInfo } from "../../sdk/types.js" */
/** @import { Listing } from "../games/index.js" */
/** @import { Rules } from "../parts/house-rules.js" */
/** @import { Entry, Field } from "../scorer/entries.js" */

/**
 * @typedef {object} Position
 * @property {Listing} game
 * @property {Rules} rules
 * @property {number} seats
 * @property {number} seat Who is to play.
 * @property {Record<string, string[]>} cards By field. `hand` is what that seat has to play.
 * @property {number[]} atOnce By seat: the cards that it was dealt in Fantasyland, or 0.
 */

/**
 * @typedef {object} Study What the analysis board needs of a game. None of it decides: the server checks and values.
 * @property {(position: Position) => (Field & {where: string})[]} fields All but the hand.
 * @property {(position: Position) => string[]} rows The fields that the seat to play puts its cards in.
 * @property {(position: Position) => {dealt: number, set: number}} turn How many cards it gets, and how many it sets.
 * @property {(position: Position) => boolean} whole Whether it sets a whole hand, so that its rows are one move.
 * @property {(position: Position) => object} play As its view would have it.
 * @property {(play: any, seat: number) => Pick<Position, "seats" | "cards" | "atOnce">} from The other way.
 * @property {(rows: string[][]) => BareMove} move That adds these cards to the `rows`.
 * @property {(move: BareMove) => string[][]} added The other way.
 * @property {(position: Position) => number | null} next Who plays after this seat has moved, if anyone.
 * @property {(move: BareMove, held: string[]) => unknown} notation
 * @property {(rules: Rules) => number[]} [fantasylands] Their sizes.
 * @property {(position: Position, zone: (id: string) => unknown, heading: (seat: number) => unknown) => unknown} layout
 */

/** @type {Record<Listing["id"], Study>} */
export const STUDIES = { "east-west": eastWest, "chinese-poker": chinesePoker, pineapple, "open-face": classic };

export const HAND = "hand";

/** The query parameter of a field. They are the scorer's too. @param {Listing} game @param {string} field */
export const keyOf = (game, field) => `${game.id}-${field}`;

/** The cards of the seat's move, in its hand or already in its rows. @param {Position} position */
export function heldIn(position) {
  const { whole, rows } = STUDIES[position.game.id];
  return [HAND, ...(whole(position) ? rows(position) : [])].flatMap((id) => position.cards[id] ?? []);
}

/** Every field with its cards, and what is wrong with them. @param {Position} position @returns {(Field & {where: string})[]} */
export function fieldsOf(position) {
  const study = STUDIES[position.game.id];
  const laid = heldIn(position).length - (position.cards[HAND]?.length ?? 0);
  const size = Math.max(0, study.turn(position).dealt - laid);
  return [{ id: HAND, label: "To play", where: "the hand to play", size }, ...study.fields(position)];
}

/**
 * @param {Listing} game @param {GameInfo} info @param {URLSearchParams} query
 * @param {string | null} [typing] The field with the caret.
 * @returns {{position: Position, entries: Entry[], problem?: string}}
 */
export function readPosition(game, info, query, typing = null) {
  const number = (/** @type {string} */ field) => Number(query.get(keyOf(game, field)));
  const seats = info.seats.find((count) => count === number("seats")) ?? info.seats[0];
  const { rules, problems } = readRules(info, query, seats);
  const sizes = STUDIES[game.id].fantasylands?.(rules) ?? [];
  const atOnce = range(seats).map((seat) => sizes.find((size) => size === number(`${seat}.fantasyland`)) ?? 0);
  const seat = range(seats).find((each) => each === number("seat")) ?? 0;
  const read = (/** @type {Position["cards"]} */ cards) => {
    const fields = fieldsOf({ game, rules, seats, seat, atOnce, cards });
    const texts = Object.fromEntries(fields.map(({ id }) => [id, query.get(keyOf(game, id))?.slice(0, 100) ?? ""]));
    return readEntries(fields, texts, game.deck, typing);
  };
  // The size of the hand depends on what the rows hold.
  const cards = Object.fromEntries(read({}).map(({ id, cards }) => [id, cards]));
  const entries = read(cards);
  const faulty = entries.find(({ problem }) => problem);
  const where = faulty && `In ${faulty.where}: ${faulty.problem}`;
  return {
    position: { game, rules, seats, seat, atOnce, cards },
    entries,
    problem: Object.values(problems)[0] ?? where,
  };
}

/** @param {string} path @param {Position} position */
export function addressOf(path, { game, rules, seats, seat, cards, atOnce }) {
  const own = [
    ...Object.entries({ seats, seat }),
    ...atOnce.map((size, each) => [`${each}.fantasyland`, size]),
    ...Object.entries(cards).map(([id, cards]) => [id, cards.join("")]),
  ];
  const query = [
    ["game", game.id],
    ...Object.entries(rules).map(([name, value]) => [ruleKey(game.id, name), value]),
    ...own.filter(([, value]) => value).map(([field, value]) => [keyOf(game, String(field)), value]),
  ];
  return `${path}?${new URLSearchParams(query)}`;
}

/** From a table's play, which may show more than the seat could see. @param {Listing} game @param {Rules} rules @param {any} play @param {number} seat @returns {Position} */
export const positionIn = (game, rules, play, seat) => ({ game, rules, seat, ...STUDIES[game.id].from(play, seat) });

/** With a move's cards in their rows. What is left is discarded, unless it is of a whole hand. @param {Position} position @param {BareMove} move */
export function after(position, move) {
  const study = STUDIES[position.game.id];
  const [added, whole, cards] = [study.added(move), study.whole(position), { ...position.cards }];
  const left = heldIn(position).filter((card) => !added.flat().includes(card));
  study.rows(position).forEach((id, row) => (cards[id] = [...(whole ? [] : (cards[id] ?? [])), ...added[row]]));
  if (whole) return { ...position, cards: { ...cards, [HAND]: left } };
  const discards = `${position.seat}.discards`;
  const moved = { ...position, cards: { ...cards, [HAND]: [], [discards]: [...(cards[discards] ?? []), ...left] } };
  return { ...moved, seat: study.next(moved) ?? position.seat };
}

/** So many of the cards that are nowhere in a position, at random. @param {Position} position @param {number} count */
export function drawn({ game, cards }, count) {
  const used = Object.values(cards).flat();
  const live = game.deck.filter((card) => !used.includes(card));
  return range(count).flatMap(() => live.splice(Math.floor(Math.random() * live.length), 1));
}

/** Equal for the same move. @param {Position} position @param {BareMove} move */
export const identity = (position, move) =>
  `${move.type} ${STUDIES[position.game.id]
    .added(move)
    .map((cards) => [...cards].sort())
    .join("/")}`;

/** @param {import("../../sdk/threerows.js").Client} client @param {Position} position @param {BareMove[]} moves @param {AbortSignal} [signal] */
export function analyse(client, position, moves, signal) {
  const { game, seat, rules } = position;
  const play = STUDIES[game.id].play({ ...position, cards: { ...position.cards, [HAND]: heldIn(position) } });
  return client.analyse(game.id, seat, play, { options: rules, moves, signal });
}
