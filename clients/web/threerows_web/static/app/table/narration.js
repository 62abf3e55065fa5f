// The table in words: for the line under the cards, and for screen readers.
import { counted, listed } from "../words.js";
import { isMatch } from "./log.js";

/** @import { Event, PlayerResigned } from "../../sdk/types.js" */
/** @import { Scene } from "./scene.js" */

/** `You`, or the seat's name. @param {Scene} scene @param {number} seat */
export const who = ({ view, names }, seat) => (seat === view.seat ? "You" : names[seat]);

/** @param {Scene} scene @param {readonly number[]} seats */
function win(scene, seats) {
  const verb = seats.length === 1 && seats[0] !== scene.view.seat ? "wins" : "win";
  return `${listed(seats.map((seat) => who(scene, seat)))} ${verb}`;
}

/** @param {Scene} scene */
export function handOutcome(scene) {
  const { view, hand, log } = scene;
  const points = hand.ended?.result?.points;
  if (log.hands[hand.number]?.again) return `Hand ${hand.number} was cut short for a new deck`;
  if (!points) return `Hand ${hand.number} was cut short`;
  const best = Math.max(...points);
  if (best === 0) return `Hand ${hand.number} is drawn`;
  const leaders = view.seats.flatMap((_, seat) => (points[seat] === best ? [seat] : []));
  return `${win(scene, leaders)} hand ${hand.number}`;
}

/** @param {Scene} scene @param {PlayerResigned} event */
const departure = (scene, { seat, auto }) =>
  `${who(scene, seat)} ${auto ? "ran out of time and forfeited" : "resigned"}.`;

/** Why a viewer with no move to make has none: they are watching, or out of the match. @param {Scene} scene */
export function onlooking(scene) {
  const { view, log } = scene;
  const own = log.resignations.find(({ seat }) => seat === view.seat);
  if (own) return `${departure(scene, own)} The others play on, and your cards are played for you.`;
  return view.seat === null ? "You are watching." : "";
}

/** How an ended table ended: a headline and the reason. @param {Scene} scene */
export function matchOutcome(scene) {
  const { reason, winners } = scene.view;
  const played = scene.log.hands.filter(({ ended }) => ended?.result).length;
  if (!reason) return ["The log stops here", ""];
  const causes = [
    reason === "completed" && played > 1 && `After ${counted(played, "hand")}.`,
    ...scene.log.resignations.map((event) => departure(scene, event)),
    reason === "abandoned" && "The table was closed before the end.",
  ];
  const level = reason === "completed" ? "A draw" : "No winner";
  const headline = winners?.length ? win(scene, winners) + (isMatch(scene.view) ? " the match" : "") : level;
  return [headline, causes.filter(Boolean).join(" ")];
}

/** @param {Scene} scene @param {Event} event */
function tell(scene, event) {
  if (event.type === "hand_started") return `Hand ${event.hand}.`;
  if (event.type === "deck_replaced") return "The deck was replaced.";
  if (event.type === "hand_ended") return `${handOutcome(scene)}.`;
  if (event.type === "table_ended") return matchOutcome(scene).join(". ");
  if (event.type === "player_resigned") return departure(scene, event);
  if (event.type === "rematch_offered") return `${who(scene, event.seat)} offered a rematch.`;
  if (event.type === "clock_extended") return "The clock was extended.";
  return scene.game.tell(event, (seat) => who(scene, seat));
}

/** What has just happened at the moment on show. @param {Scene} scene */
export function narration(scene) {
  const events = scene.step.events.filter((event) => event.seq <= scene.cursor.seq);
  return [...events.map((event) => tell(scene, event)), scene.legal.length > 0 && "Your turn."]
    .filter(Boolean)
    .join(" ");
}
