// The scorer's sheet as the address holds it. Names and the number of players are shared; the rest is one game's.
import { readRules, seatsIn } from "../parts/house-rules.js";
import { range } from "../ui.js";
import { toldApart } from "../words.js";
import { readHands } from "./answer.js";
import { readEntries } from "./entries.js";

/** @import { GameInfo } from "../../sdk/types.js" */
/** @import { Game } from "./page.js" */

/** The query parameters. @param {Game} game */
export const keysOf = ({ id }) => ({
  name: (/** @type {number} */ seat) => `name${seat + 1}`,
  /** Starts every key that belongs to the hand on the sheet. */
  hand: `${id}-`,
  cards: (/** @type {string} */ field) => `${id}-${field}`,
  stance: (/** @type {number} */ seat) => `${id}-${seat}`,
  total: `total.${id}`,
});

/**
 * @param {Game} game @param {GameInfo} info @param {URLSearchParams} query
 * @param {string | null} typing The field with the caret.
 */
export function readSheet(game, info, query, typing) {
  const { scorer } = game;
  const keys = keysOf(game);
  const seats = seatsIn(info, query);
  const { rules, problems } = readRules(info, query, seats);
  const hands = readHands(query.get(keys.total));
  // Someone who has left the table keeps their column in the total.
  const columns = Math.max(seats, ...hands.map((points) => points.length));
  const everyone = toldApart(
    range(columns).map((seat) => query.get(keys.name(seat))?.trim().slice(0, 40) || game.seatName(seat)),
  );
  const names = everyone.slice(0, seats);
  const offered = scorer.stances(rules);
  const stances = names.map((_, seat) => offered.find((each) => each === query.get(keys.stance(seat))) ?? offered[0]);

  const shared = scorer.shared.map((field) => ({ ...field, where: `the ${field.label.toLowerCase()}` }));
  const own = names.map((name, seat) =>
    scorer.fields(seat, stances[seat]).map((field) => ({ ...field, where: `${name}'s ${field.label.toLowerCase()}` })),
  );
  const fields = [...shared, ...own.flat()];
  const texts = Object.fromEntries(fields.map(({ id }) => [id, query.get(keys.cards(id))?.slice(0, 100) ?? ""]));
  const entries = readEntries(fields, texts, game.deck, typing);
  const position = scorer.position((id) => entries.find((entry) => entry.id === id)?.cards ?? [], stances);
  const ruleProblem = Object.values(problems).at(0);
  return { seats, rules, ruleProblem, hands, everyone, names, offered, stances, shared, own, entries, position };
}
