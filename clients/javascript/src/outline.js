// A table's view when updates come without one: as much of it as follows from the events with no rules of a game.

/** @import * as Wire from "./types.js" */

/**
 * The view after an update; `null` if the update does not say who sat down.
 * @param {any} view
 * @param {Wire.Update} update
 * @returns {any}
 */
export function outline(view, { seq, events, legal = [], ack }) {
  const next = { ...view, seats: [...view.seats], seq, legal, play: null, to_act: [], deadline: null, result: null };
  for (const event of events) {
    switch (event.type) {
      case "player_joined": {
        const { player, name, bot, skill, program } = event;
        if (next.seat === null && !bot) {
          if (!ack) return null; // it may be this player, by another way
          next.seat = event.seat;
        }
        next.seats[event.seat] = { player, name, bot, resigned: false, skill, program };
        break;
      }
      case "player_left":
        next.seats[event.seat] = null;
        if (next.seat === event.seat) next.seat = null;
        break;
      case "seats_closed":
        next.seats = event.kept.map((seat) => next.seats[seat]);
        next.scores = event.kept.map(() => 0);
        if (next.seat !== null) next.seat = event.kept.indexOf(next.seat);
        break;
      case "player_resigned":
        next.seats[event.seat] = { ...next.seats[event.seat], resigned: true };
        break;
      case "hand_started":
        Object.assign(next, { status: "playing", hand: event.hand });
        break;
      case "hand_ended":
        next.scores = event.result?.points.map((points, seat) => points + next.scores[seat]) ?? next.scores;
        break;
      case "table_ended":
        Object.assign(next, { status: "ended", reason: event.reason, scores: event.scores, winners: event.winners });
        break;
      case "rematch_offered":
        next.rematch = event.table;
    }
  }
  return next;
}
