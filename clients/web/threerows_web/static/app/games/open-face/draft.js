// The cards that you have put in rows but not yet confirmed. They are kept through a reload, and during others' turns.
import { byRank } from "../../cards/names.js";
import { useTableNotes } from "../../store.js";
import { useBeforeDeadline } from "../../table/clock.js";
import { useSending } from "../../table/sending.js";
import { useMemo, useState } from "../../ui.js";
import { ROWS } from "../chinese-poker/rows.js";
import { SIZES, faceUp, lay, liveCards, rowsIn, toSet } from "./play.js";
import { mustFoul } from "./ranking.js";

/** @import { Rows, Scene } from "./play.js" */

/** @typedef {{card: string, row: number}} Placement */

/** Leaves time for a slow network, and for the late timers of a hidden tab. */
const LAST_MOMENT = 2000;

/** @param {Rows} move @returns {Placement[]} */
export const placementsOf = (move) => rowsIn(move).flatMap((cards, row) => cards.map((card) => ({ card, row })));

/**
 * The draft for the hand in play, whichever moment is on show. A finished one is sent just before the clock runs out,
 * unless it throws away a board that could still be saved.
 * @param {Scene} scene
 */
export function useDraft({ connection, view, log, play: { variant } }) {
  const { play } = lay(variant, log.hands[log.hands.length - 1].events, view.seats.length, null);
  const place = play.places[view.seat ?? 0];
  const held = view.seat === null || view.status === "ended" ? [] : faceUp(place.held).sort(byRank);
  const [{ draft: saved = [] }, note] = useTableNotes(view.table);
  const { send, sending, problem, forget } = useSending(connection);
  const [rescued, setRescued] = useState("");

  // The note is the turn, and then a card and a row's number for each placement, oldest first.
  const turn = `${view.hand} ${held.join("")}`;
  const kept =
    saved[0] === turn ? saved.slice(1).map((each) => ({ card: each.slice(0, 2), row: Number(each[2]) })) : [];
  // Another tab may change the draft, but not what is on its way.
  const placed = sending?.type === "set_cards" ? placementsOf(sending) : kept;
  const fixed = place.rows.map(faceUp);
  const added = ROWS.map((_, row) => placed.filter((each) => each.row === row).map(({ card }) => card));
  const rows = fixed.map((cards, row) => [...cards, ...added[row]]);
  const loose = held.filter((card) => !rows.flat().includes(card));
  const missing = held.length ? toSet(place, variant) - placed.length : 0;

  const live = place.fantasyland ? [] : liveCards(play, view.seat);
  const isDoomed = (/** @type {string[][]} */ board, /** @type {string[]} */ spare) =>
    view.seat !== null && mustFoul(board, [...live, ...spare]);
  const wasDoomed = useMemo(() => isDoomed(fixed, held), [turn, view.seq]);
  const doomed = useMemo(() => isDoomed(rows, missing ? loose : []), [turn, view.seq, rows.join("/")]);

  const arrange = (/** @type {Placement[]} */ placements) => {
    if (sending) return;
    setRescued("");
    note({ draft: [turn, ...placements.map(({ card, row }) => card + row)] });
    forget();
  };

  /**
   * Put a card in a row, or with null back in your hand. Where it does not fit, it changes places with `onto` or with
   * the latest card in its way. False if confirmed cards fill the row.
   * @param {string} card @param {number | null} row @param {string} [onto]
   */
  function put(card, row, onto) {
    const from = placed.find((each) => each.card === card);
    const others = placed.filter((each) => each !== from);
    if (row !== null && fixed[row].length === SIZES[row]) return false;
    const inRow = others.filter((each) => each.row === row);
    const crowded = row !== null && fixed[row].length + inRow.length === SIZES[row];
    const inTheWay = crowded ? inRow : row !== null && !from && !missing ? others : [];
    const ousted = inTheWay.find((each) => each.card === onto) ?? inTheWay.at(-1);
    arrange([
      ...others.filter((each) => each !== ousted),
      ...(ousted && from ? [{ card: ousted.card, row: from.row }] : []),
      ...(row === null ? [] : [{ card, row }]),
    ]);
    return true;
  }

  const ready = view.legal.length > 0 && !missing && !sending;
  const couldAvoid = () =>
    place.fantasyland > 0 ||
    !view.legal.length ||
    view.legal.some(
      (move) =>
        move.type === "set_cards" &&
        !isDoomed(
          rowsIn(move).map((cards, row) => [...fixed[row], ...cards]),
          [],
        ),
    );
  const ruinous = useMemo(() => doomed && !wasDoomed && couldAvoid(), [doomed, turn, view.seq]);
  const set = () => send({ type: "set_cards", hand: view.hand, front: added[0], middle: added[1], back: added[2] });
  useBeforeDeadline(connection, LAST_MOMENT, () => {
    if (!ready || ruinous) return;
    setRescued(turn);
    set();
  });

  const state = { turn, place, fixed, added, rows, placed, loose, missing, doomed, ruinous, ready };
  return { ...state, rescued, sending, problem, arrange, put, set };
}
