// Everything needed to draw one moment of a table. Past and present are drawn alike, from the events, so the timeline
// never waits for the network; only `legal` comes from the view.
import { seatNames } from "../words.js";
import { scoresAfter } from "./log.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { Move, MoveAnalysis, View } from "../../sdk/types.js" */
/** @import { Game } from "../games/index.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Hand, Log, Step } from "./log.js" */

/**
 * @template [Play=any]
 * @template [Result=any]
 * @typedef {object} Scene
 * @property {Table} connection
 * @property {View} view The present, whichever moment is on show.
 * @property {Game} game
 * @property {Log} log
 * @property {Cursor} cursor
 * @property {Hand} hand
 * @property {Step} step
 * @property {Play} play
 * @property {number[]} toAct
 * @property {readonly Move[]} legal
 * @property {Result | null} result Only at the showdown.
 * @property {number[]} scores
 * @property {string[]} names No two alike.
 * @property {MoveAnalysis[]} [analysis]
 */

/** @param {Log} log @param {number} seq */
export const handAt = (log, seq) => log.hands.findLast((hand) => hand.events[0].seq <= seq) ?? log.hands[0];

/**
 * @param {Pick<Scene, "connection" | "view" | "game" | "log" | "cursor" | "analysis">} table Play must have started.
 * @param {boolean} reveal Show everyone's cards if the hand has ended.
 * @returns {Scene}
 */
export function sceneOf(table, reveal) {
  const { view, game, log, cursor } = table;
  const hand = handAt(log, cursor.seq);
  const ended = hand.ended && hand.ended.seq <= cursor.seq ? hand.ended : null;
  const events = hand.events.filter((event) => event.seq <= cursor.seq);
  const { play, toAct } = game.lay(events, view.seats.length, ended || reveal ? hand.ended?.shown : null);
  return {
    ...table,
    hand,
    step: hand.steps.findLast((step) => step.event.seq <= cursor.seq) ?? hand.steps[0],
    play,
    toAct: ended ? [] : toAct,
    legal: cursor.mode === "present" ? view.legal : [],
    result: ended?.result ?? null,
    scores: ended ? scoresAfter(hand) : hand.before,
    names: seatNames(view),
  };
}
