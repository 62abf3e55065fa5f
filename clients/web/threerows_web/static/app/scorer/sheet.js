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
  /** Whose each column of the total is, a name to a line. */
  columns: `who.${id}`,
});

/**
 * Points go with a name, wherever it sits. A new name gets a new column, or that of its seat if that was never named.
 * @param {string[]} earlier @param {string[]} names @param {Game} game
 */
function withSeated(earlier, names, game) {
  const everyone = [...earlier];
  const columnOf = names.map((name, seat) => {
    const known = everyone.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    const column = [known, everyone.indexOf(game.seatName(seat)), everyone.length].find((each) => each >= 0) ?? 0;
    everyone[column] = name;
    return column;
  });
  return { everyone, columnOf };
}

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
  const seated = (/** @type {number} */ count) =>
    toldApart(range(count).map((seat) => query.get(keys.name(seat))?.trim().slice(0, 40) || game.seatName(seat)));
  const names = seated(seats);
  const earlier = query.get(keys.columns)?.split("\n") ?? seated(Math.max(0, ...hands.map((points) => points.length)));
  const { everyone, columnOf } = withSeated(hands.length ? earlier : [], names, game);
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
  return {
    seats,
    rules,
    ruleProblem,
    hands,
    everyone,
    columnOf,
    names,
    offered,
    stances,
    shared,
    own,
    entries,
    position,
  };
}
