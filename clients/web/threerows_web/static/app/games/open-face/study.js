import { html, range } from "../../ui.js";
import { rowFields, rowsAt } from "../chinese-poker/study.js";
import { BOARD_SIZE, CLASSIC, FIRST_ROUND, PINEAPPLE, fantasylandSizes, rowsIn } from "./play.js";
import { placements } from "./words.js";

/** @import { OpenFacePlay } from "../../../sdk/types.js" */
/** @import { Position, Study } from "../../study/position.js" */
/** @import { Variant } from "./play.js" */

/** @param {Position} position @param {number} seat */
const sizeOf = ({ cards }, seat) => rowsAt(seat).flatMap((id) => cards[id] ?? []).length;

/** Another seat's Fantasyland is face down. @param {Position} position @param {number} seat */
const isShown = (position, seat) => seat === position.seat || !position.atOnce[seat];

/** @param {Variant} variant @returns {Study} */
function studyOf(variant) {
  /** @param {Position} position @param {number} seat */
  const discardFields = (position, seat) =>
    variant.dealt > variant.set && !position.atOnce[seat]
      ? [{ id: `${seat}.discards`, label: "Discards", where: `seat ${seat + 1}'s discards`, size: 4 }]
      : [];
  /** @param {Position} position @param {number} seat */
  const fieldsAt = (position, seat) =>
    isShown(position, seat) ? [...rowFields(seat), ...discardFields(position, seat)] : [];

  return {
    fields: (position) => range(position.seats).flatMap((seat) => fieldsAt(position, seat)),
    rows: ({ seat }) => rowsAt(seat),
    turn(position) {
      const dealt = position.atOnce[position.seat];
      if (dealt) return { dealt, set: BOARD_SIZE };
      const size = sizeOf(position, position.seat);
      return size === BOARD_SIZE ? { dealt: 0, set: 0 } : size ? variant : { dealt: FIRST_ROUND, set: FIRST_ROUND };
    },
    whole: ({ atOnce, seat }) => atOnce[seat] > 0,
    play: ({ seat, cards, atOnce }) => ({
      button: null,
      boards: atOnce.map((dealt, each) => {
        const [front, middle, back] = rowsAt(each).map((id) => (dealt ? [] : cards[id]));
        return { front, middle, back };
      }),
      cards: atOnce.map((_, each) => (each === seat ? cards.hand : null)),
      discards: atOnce.map((_, each) => (each === seat ? (cards[`${seat}.discards`] ?? []) : null)),
      fantasyland: atOnce,
    }),
    from(/** @type {OpenFacePlay} */ { boards, cards, discards, fantasyland }, seat) {
      const rows = boards.flatMap((board, each) =>
        rowsIn((!fantasyland[each] && board) || {}).map((row, place) => [rowsAt(each)[place], row]),
      );
      const own = { hand: cards[seat] ?? [], [`${seat}.discards`]: discards[seat] ?? [] };
      return { seats: boards.length, atOnce: fantasyland, cards: { ...Object.fromEntries(rows), ...own } };
    },
    move: ([front, middle, back]) => ({ type: "set_cards", front, middle, back }),
    added: (move) => rowsIn(move.type === "set_cards" ? move : {}),
    next(position) {
      const size = (/** @type {number} */ seat) => sizeOf(position, seat);
      // After the first round, an empty board is one that was left out.
      const plays = (/** @type {number} */ seat) =>
        !position.atOnce[seat] && size(seat) < BOARD_SIZE && (size(seat) || size(position.seat) === FIRST_ROUND);
      const clockwise = range(position.seats).map((step) => (position.seat + 1 + step) % position.seats);
      return clockwise.filter(plays).sort((a, b) => size(a) - size(b))[0] ?? null;
    },
    notation: (move, held) => move.type === "set_cards" && placements(move, held),
    fantasylands: (rules) => fantasylandSizes(variant, rules),
    layout: (position, zone, heading) => html`<div class="zones">
      ${range(position.seats).map(
        (seat) => html`<div>
          ${heading(seat)}${fieldsAt(position, seat).map(({ id }) => zone(id))}
          ${!isShown(position, seat) && html`<p class="fine hidden-board">Face down, with ${position.atOnce[seat]} cards.</p>`}
        </div>`,
      )}
    </div>`,
  };
}

export const pineapple = studyOf(PINEAPPLE);
export const classic = studyOf(CLASSIC);
