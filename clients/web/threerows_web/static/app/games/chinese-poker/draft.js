// Your thirteen cards while you arrange them. The draft is one list, front to back; the server names each row.
import { byRank } from "../../cards/names.js";
import { useAnswer } from "../../hooks.js";
import { useTableNotes } from "../../store.js";
import { useBeforeDeadline } from "../../table/clock.js";
import { useSending } from "../../table/sending.js";
import { useState } from "../../ui.js";
import { foulingRow, inRows } from "./rows.js";

/** @import { ChinesePokerOptions, ChinesePokerPlay } from "../../../sdk/types.js" */
/** @import { Order } from "../../cards/names.js" */
/** @import { Scene } from "./felt.js" */

/** Leaves time for a slow network, and for the late timers of a hidden tab. */
const LAST_MOMENT = 2000;

/** Fills the back first, so that the highest cards land there. @param {readonly string[]} cards @param {Order} order */
export function sorted(cards, order) {
  const line = [...cards].sort(order);
  return [...line.slice(10), ...line.slice(5, 10), ...line.slice(0, 5)];
}

/**
 * The draft for the hand in play, whichever moment is on show. A sound one is sent just before the clock runs out,
 * unless it was never touched: an open tab must not play a whole match for someone who has walked away.
 * @param {Scene} scene
 */
export function useDraft({ connection, view }) {
  const options = /** @type {ChinesePokerOptions} */ (view.options);
  const play = /** @type {ChinesePokerPlay} */ (view.play);
  const dealt = (view.seat !== null && view.legal.length > 0 && play.cards[view.seat]) || [];
  const [{ draft }, note] = useTableNotes(view.table);
  const { send, sending, problem, forget } = useSending(connection);
  const [rescued, setRescued] = useState(0);

  const kept = draft?.length === dealt.length && dealt.every((card) => draft.includes(card)) ? draft : null;
  // Another tab may change the draft, but not what is on its way.
  const sent = sending?.type === "arrange" && [...sending.front, ...sending.middle, ...sending.back];
  const cards = sent || kept || sorted(dealt, byRank);
  const rows = inRows(cards);
  const judged = useAnswer(
    dealt.length ? (client) => client.rank(view.game, rows, options) : null,
    rows.map((row) => [...row].sort()),
  );
  const ranks = judged.value ?? judged.latest;
  const foul = ranks ? foulingRow(ranks, options) : null;
  // Rejected fouls cost nothing, so only a table that accepts them has to wait for the verdict.
  const unsure = options.fouls === "penalize" && !judged.value;

  const set = () => send({ type: "arrange", hand: view.hand, front: rows[0], middle: rows[1], back: rows[2] });
  useBeforeDeadline(connection, LAST_MOMENT, () => {
    if (!kept || sending || unsure || (judged.value && foul !== null)) return;
    setRescued(view.hand);
    set();
  });
  const arrange = (/** @type {string[]} */ draft) => {
    note({ draft });
    forget();
  };

  const touched = Boolean(kept);
  const trouble = problem || judged.problem;
  return { cards, ranks, foul, unsure, touched, rescued, sending, problem: trouble, arrange, set, send };
}
