// Which moment of the table is on show: the present, a showdown not yet seen, or one picked on the timeline.
import { useTimeout } from "../hooks.js";
import { setQuery } from "../router.js";
import { useTableNotes } from "../store.js";
import { useState } from "../ui.js";

/** @import { View } from "../../sdk/types.js" */
/** @import { Hand, Log } from "./log.js" */

const SPECTATOR_SHOWDOWN = 8000;

/**
 * @typedef {object} Cursor
 * @property {number} seq
 * @property {"present" | "showdown" | "past"} mode
 * @property {(seq: number) => void} go
 * @property {() => void} moveOn Leave a held showdown.
 */

function linkedSeq() {
  const at = new URLSearchParams(location.search).get("at") ?? "";
  return /^\d+$/.test(at) ? Number(at) : null;
}

/**
 * A player who has moved in a hand has seen the showdowns before it, in whatever browser.
 * @param {Log} log
 * @param {number | null} seat
 */
function seenByPlaying(log, seat) {
  const playedIn = (/** @type {Hand} */ hand) =>
    hand.events.some((event) => "auto" in event && !event.auto && event.seat === seat);
  return (log.hands.findLast(playedIn)?.number ?? 1) - 1;
}

/** @param {View} view @param {Log} log @returns {Cursor} */
export function useCursor(view, log) {
  const playing = view.seat !== null && !view.seats[view.seat]?.resigned;
  const lastStep = log.steps.at(-1)?.event.seq ?? 0;
  const [picked, setPicked] = useState(() => {
    const linked = linkedSeq();
    return linked !== null && linked < view.seq ? linked : null;
  });
  const [notes, note] = useTableNotes(view.table);
  const [watched, setWatched] = useState(playing && view.status !== "ended" ? 0 : view.hand - 1);
  const seen = Math.max(0, watched, view.seat === null ? 0 : Math.max(notes.seen ?? 0, seenByPlaying(log, view.seat)));
  const held = seen < log.hands.length - 1 ? log.hands[seen].ended : null;
  const at = picked !== null && picked <= view.seq ? picked : null; // a rewound log may have become shorter

  const markSeen = (/** @type {number} */ hand) => (playing ? note({ seen: hand }) : setWatched(hand));
  const moveOn = () => markSeen(playing ? seen + 1 : view.hand - 1);
  const go = (/** @type {number} */ seq) => {
    setPicked(seq < lastStep ? seq : null);
    // Coming back from further in the past, the showdown is still to be seen.
    if (seq >= lastStep && held && (at ?? held.seq) >= held.seq) markSeen(view.hand - 1);
  };

  // Browsers limit how often the address may change, and a held arrow key would pass that.
  useTimeout(() => setQuery("at", at), 200, at);
  useTimeout(held && !playing ? moveOn : null, SPECTATOR_SHOWDOWN, held);

  if (at !== null) return { seq: at, mode: "past", go, moveOn };
  return held ? { seq: held.seq, mode: "showdown", go, moveOn } : { seq: view.seq, mode: "present", go, moveOn };
}
