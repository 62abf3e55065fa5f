// All that the rest of the client knows of a game. None of it decides: the server says what is legal and who won.
import { chinesePoker } from "./chinese-poker/index.js";
import { eastWest } from "./east-west/index.js";
import { openFaceGames } from "./open-face/index.js";

/** @import { Event, MoveAnalysis, View } from "../../sdk/types.js" */
/** @import { Check } from "../fairness/check.js" */
/** @import { Scorer } from "../scorer/page.js" */
/** @import { Hand } from "../table/log.js" */
/** @import { Scene } from "../table/scene.js" */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} name
 * @property {string} tagline
 * @property {string[]} deck
 * @property {boolean} hidesCards Whether a replay has anything to reveal.
 * @property {(seat: number) => string} seatName
 * @property {() => any} Picture For the lobby.
 * @property {(props: {view: View}) => any} Mini A small board for lists, from a spectator's view of a hand.
 * @property {() => {title: string, text: string, picture: unknown}[]} lessons
 * @property {() => {title: string, points: unknown[]}[]} finePoints What the lessons leave out, for the rules page.
 * @property {Record<string, number>} [optionSeats] The options that apply at one table size only.
 * @property {(events: Event[], seats: number, shown: any) => {play: any, toAct: number[]}} lay
 *   Where the cards lie after a hand's first `events`. `shown`, if given, supplies those that were hidden.
 * @property {(event: Event, who: (seat: number) => string) => string | undefined} tell An event, for a screen reader.
 * @property {(event: Event) => string | undefined} [madeForYou] Ends the sentence “Time ran out, so …”.
 * @property {(props: {scene: Scene, footer: unknown}) => any} Felt `footer` stands in for the game's own controls.
 * @property {(props: {scene: Scene}) => any} [Aside]
 * @property {(event: Event, judged?: MoveAnalysis) => unknown} notation A move, for the move list.
 * @property {(props: {scene: Scene, moves: MoveAnalysis[]}) => any} Analysis
 * @property {(scene: Scene) => unknown} [remark] What the analysis says of the move on show, for under the cards.
 * @property {(hand: Hand, shuffled: (purpose: string) => string[]) => Check[]} checkDeal
 * @property {Scorer} scorer
 */

/** @type {Game[]} */
export const GAMES = [eastWest, chinesePoker, ...openFaceGames];

/** @param {string | null} id */
export const gameFor = (id) => GAMES.find((game) => game.id === id);
