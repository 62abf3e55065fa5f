// A table's events, cut into hands and into the steps that the timeline stops at.

/** @import { Event, PlayerResigned } from "../../sdk/types.js" */

/** @typedef {Extract<Event, {type: "hand_ended"}>} HandEnded */

/**
 * @typedef {object} Step A deal, a move, a resignation or a showdown, with what followed from it by itself.
 * @property {Event} event The first of `events`.
 * @property {Event[]} events
 * @property {number} seq That of the last.
 */

/**
 * @typedef {object} Hand
 * @property {number} number
 * @property {Event[]} events
 * @property {Step[]} steps
 * @property {HandEnded | null} ended
 * @property {number[]} before The scores when it was dealt.
 * @property {boolean} again It is dealt from a new deck, in place of the hand before.
 */

/** @typedef {{hands: Hand[], steps: Step[], resignations: PlayerResigned[]}} Log */

/**
 * Only what the server may do for a seat carries `auto`, so this knows no game's moves by name.
 * @param {Event} event
 */
export const isAction = (event) => "auto" in event;

/** @param {Hand} hand @returns {number[]} */
export const scoresAfter = (hand) => hand.before.map((score, seat) => score + (hand.ended?.result?.points[seat] ?? 0));

/** @param {readonly Event[]} events From the first. @param {number} seats @returns {Log} */
export function readLog(events, seats) {
  /** @type {Hand[]} */
  const hands = [];
  for (const event of events) {
    if (event.type === "hand_started") {
      const previous = hands.at(-1);
      const before = previous ? scoresAfter(previous) : Array(seats).fill(0);
      hands.push({
        number: event.hand,
        events: [],
        steps: [],
        ended: null,
        before,
        again: previous?.ended?.result === null,
      });
    }
    const hand = hands.at(-1);
    if (!hand) continue;
    if (event.type === "hand_ended") hand.ended = event;
    if (event.type === "hand_started" || event.type === "hand_ended" || isAction(event)) {
      hand.steps.push({ event, events: [], seq: event.seq });
    }
    const step = hand.steps[hand.steps.length - 1];
    step.events.push(event);
    step.seq = event.seq;
    hand.events.push(event);
  }
  const resignations = events.filter((event) => event.type === "player_resigned");
  return { hands, steps: hands.flatMap((hand) => hand.steps), resignations };
}

/** Whether there is more than one hand. A game may add some to a table set for one. @param {{hand: number, hands: number}} view */
export const isMatch = ({ hand, hands }) => hands > 1 || hand > 1;
