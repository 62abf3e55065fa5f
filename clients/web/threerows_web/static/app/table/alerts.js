// What a player is told over the table: a lost connection, a missed turn, a new deck, and the sounds.
import { icon } from "../parts/icons.js";
import { sound } from "../sound.js";
import { h, html, useEffect, useState } from "../ui.js";
import { HURRY_SECONDS, MISSES_TO_FORFEIT, useBeforeDeadline } from "./clock.js";

/** @import { Event } from "../../sdk/types.js" */
/** @import { Scene } from "./scene.js" */

/** A line that floats over the masthead until it is dismissed. Give it a `key`. @param {{text: string}} props */
export function Banner({ text }) {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed) return null;
  return html`<p class="banner" role="alert">
    ${text}<button aria-label="Dismiss" onClick=${() => setDismissed(true)}>${icon("cross")}</button>
  </p>`;
}

/** The moves that the clock has made for the viewer since their own last one, latest first. @param {Scene} scene */
function misses({ log, view }) {
  /** @type {Event[]} */
  const missed = [];
  for (let place = log.steps.length - 1; place >= 0 && missed.length < MISSES_TO_FORFEIT; place--) {
    const { event } = log.steps[place];
    if (!("auto" in event) || event.seat !== view.seat) continue;
    if (!event.auto) break;
    missed.push(event);
  }
  return missed;
}

/** Why the cards have changed, until the viewer has moved in the new hand. @param {Scene} scene */
function newDeck({ log, view }) {
  const hand = log.hands[log.hands.length - 1];
  const moved = hand.events.some((event) => "auto" in event && event.seat === view.seat);
  if (!hand.again || moved || view.status === "ended") return null;
  const text = "The server had to go back, so this hand is dealt again from a new deck.";
  return h(Banner, { key: hand.events[0].seq, text });
}

/** That another player has left a match that goes on, until the viewer's next move. @param {Scene} scene */
function resignation({ log, view, names }) {
  const last = log.resignations.at(-1);
  if (!last || last.seat === view.seat || view.status === "ended" || !log.hands.at(-1)?.events.includes(last))
    return null;
  const moved = log.steps.some(({ event }) => event.seq > last.seq && "auto" in event && event.seat === view.seat);
  const text = `${names[last.seat]} ${last.auto ? "ran out of time" : "resigned"}. Their cards are played for them.`;
  return moved ? null : h(Banner, { key: last.seq, text });
}

/** @param {{scene: Scene}} props */
export function Alerts({ scene }) {
  const { connection, view, game } = scene;
  const toMove = view.legal.length > 0;
  // A bot can answer within one update, so a new turn is known by its first legal move.
  useEffect(() => void (toMove && sound("turn")), [JSON.stringify(view.legal[0])]);
  useBeforeDeadline(connection, 1000 * Math.min(HURRY_SECONDS, (view.turn_seconds ?? 0) / 2), () => sound("hurry"));

  const dealtAgain = newDeck(scene);
  if (dealtAgain) return dealtAgain;
  const missed = view.seat === null || view.seats[view.seat]?.resigned ? [] : misses(scene);
  if (!missed.length) return resignation(scene);
  if (view.status === "ended" && !scene.log.hands.at(-1)?.events.includes(missed[0])) return null;
  const left = MISSES_TO_FORFEIT - missed.length;
  const warning = view.status === "ended" ? "" : ` Miss ${left} more${left > 1 ? " in a row" : ""} and you forfeit.`;
  const played = game.madeForYou?.(missed[0]) ?? "a move was made for you";
  return h(Banner, { key: missed[0].seq, text: `Time ran out, so ${played}.${warning}` });
}
