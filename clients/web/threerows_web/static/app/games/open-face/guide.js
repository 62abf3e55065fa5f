// The open-face games on the rules page.
import { h } from "../../ui.js";
import { prices } from "../chinese-poker/guide.js";
import { Board } from "./board.js";

/** @import { Listing } from "../index.js" */
/** @import { Variant } from "./play.js" */

/** @param {string} text */
const cards = (text) => text.split(" ").filter(Boolean);

/** @param {string} rows @param {string[]} [captions] */
const board = (rows, captions) => h(Board, { rows: rows.split("/").map(cards), captions });

/** @param {Listing} game @param {Variant} variant */
export const lessons = (game, variant) => [
  {
    title: "Build three hands, face up",
    text:
      "Three cards in front, five in the middle and five at the back. You start with five cards, and put them in " +
      "any rows. A card that is set never moves.",
    picture: board("Qs/7d 7c/Kd Td", ["Front", "Middle", "Back"]),
  },
  {
    title: variant.dealt > 1 ? "Take three, keep two" : "One card at a time",
    text:
      (variant.dealt > 1
        ? "Four more rounds follow. In each you get three cards: set two, and discard one face down. "
        : "Eight more rounds follow, and in each you get one card to set. ") +
      "The back must end up at least as strong as the middle, and the middle as the front, or you foul.",
    picture: h(game.Picture, {}),
  },
  {
    title: "Score, and reach Fantasyland",
    text:
      "Against each player, a row is a point, and all three are three more. Big hands earn royalties on top. A pair of " +
      "queens or better in front earns Fantasyland: a hand with all your cards at once.",
    picture: board("Qs Qh 3c/As Ah 7d 7c 5s/Kd Td 8d 4d 2d", ["Queens +7 ★", "Two pair", "Flush +4"]),
  },
];

/** @param {Variant} variant */
export const finePoints = ({ dealt, middleStays }) => [
  {
    title: "Turns",
    points: [
      "The button (D) marks the dealer. In every round the seat after it goes first, and the dealer goes last.",
      "Before the first hand each player is shown one card, the cut. The highest card gets the button.",
      "Everyone gets a round's cards as it starts, so you can arrange yours while the others play.",
      "The button moves on a seat before each hand, but not before one with Fantasyland.",
    ],
  },
  {
    title: "Fouls and ties",
    points: [
      "A foul pays each legal board 6 points and that board's royalties, and earns none. Two fouls pay nothing.",
      "Equal rows are no foul. Kickers, the cards beside a pair, count: 9 9 K in front of 9 9 Q 8 7 is a foul.",
      "A tied row scores nothing. Three cards make no straight or flush. A 2 3 4 5 is the lowest straight.",
    ],
  },
  {
    title: "Royalties",
    points: [
      "Each opponent pays all your royalties, whether or not the row won.",
      "In front, a pair of sixes pays 1, rising to 9 for aces. Three twos pay 10, rising to 22 for aces.",
      prices(
        ["Hand", "Middle", "Back"],
        [
          ["Three of a kind", 2, ""],
          ["Straight", 4, 2],
          ["Flush", 8, 4],
          ["Full house", 12, 6],
          ["Four of a kind", 20, 10],
          ["Straight flush", 30, 15],
          ["Royal flush", 50, 25],
        ],
      ),
    ],
  },
  {
    title: "Fantasyland",
    points: [
      `You get ${dealt > 1 ? "14 cards at once, and set 13" : "13 cards at once, and set them"} face down before the ` +
        "others start, with three times the clock. A foul does not earn it.",
      "It is an extra hand: its points count, but it uses up none of the match's hands, and can follow the last.",
      `You stay with three of a kind in front${middleStays ? ", a full house or better in the middle," : ""} or ` +
        "four of a kind or better at the back.",
    ],
  },
];
