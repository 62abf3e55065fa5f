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
 * @property {number} direction Of the playback: 1, −1, or 0 for none.
 * @property {(seq: number, direction?: number) => void} go Ends the playback, unless given its direction.
 * @property {(seq: number) => void} visit As `go`, from beside or below the cards: brings them into view.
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

/**
 * A showdown is worth a player's wait only while it is the latest, and they have missed no move since.
 * @param {Log} log @param {number | null} seat @param {number} seen
 */
function isStale(log, seat, seen) {
  const missed = log.hands.at(-1)?.events.some((event) => "auto" in event && event.auto && event.seat === seat);
  return missed || seen < log.hands.length - 2;
}

/** Scroll to the cards, if they are not all on screen. */
export function showCards() {
  const top = document.querySelector(".stage")?.getBoundingClientRect().top ?? 0;
  if (top < 0) scrollTo(0, 0);
}

/** @param {View} view @param {Log} log @returns {Cursor} */
export function useCursor(view, log) {
  const playing = view.seat !== null && !view.seats[view.seat]?.resigned;
  const lastStep = log.steps.at(-1)?.event.seq ?? 0;
  const [picked, setPicked] = useState(() => {
    const linked = linkedSeq();
    return linked !== null && linked < view.seq ? linked : null;
  });
  const [direction, setDirection] = useState(0);
  const [notes, note] = useTableNotes(view.table);
  const [watched, setWatched] = useState(playing && view.status !== "ended" ? 0 : view.hand - 1);
  const noted = notes.seen && notes.seen < view.hand ? notes.seen : 0; // a later one was lost in a rewind
  let seen = Math.max(0, watched, view.seat === null ? 0 : Math.max(noted, seenByPlaying(log, view.seat)));
  while (log.hands[seen + 1]?.again) seen++; // a hand that is dealt again had no showdown
  const waits = seen < log.hands.length - 1 && !(playing && isStale(log, view.seat, seen));
  const held = waits ? log.hands[seen].ended : null;
  const at = picked !== null && picked <= view.seq ? picked : null; // a rewound log may have become shorter

  const moveOn = () => (playing ? note({ seen: view.hand - 1 }) : setWatched(view.hand - 1));
  const go = (/** @type {number} */ seq, way = 0) => {
    setDirection(way);
    setPicked(seq < lastStep ? seq : null);
    // Coming back from further in the past, the showdown is still to be seen.
    if (seq >= lastStep && held && (at ?? held.seq) >= held.seq) moveOn();
  };
  const visit = (/** @type {number} */ seq) => {
    go(seq);
    showCards();
  };

  // Browsers limit how often the address may change, and a held arrow key would pass that.
  useTimeout(() => setQuery({ at }), 200, at);
  useTimeout(held && !playing ? moveOn : null, SPECTATOR_SHOWDOWN, held);

  const mode = at !== null ? "past" : held ? "showdown" : "present";
  return { seq: at ?? held?.seq ?? view.seq, mode, direction, go, visit, moveOn };
}
