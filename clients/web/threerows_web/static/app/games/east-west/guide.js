import { h, html } from "../../ui.js";
import { Rows } from "./rows.js";

const BOARD = ["Ah", "9c", "Js"];

/** @param {string[]} sides West's rows, then East's, each split by `|`. */
const laid = (...sides) => ({
  board: BOARD,
  rows: sides.map((side) => side.split("|").map((row) => row.split(" ").filter(Boolean))),
});

export const lessons = () => [
  {
    title: "Three shared cards",
    text:
      "Play with 32 cards, seven to ace. Three go face up in the middle. Each starts a row, and counts for both " +
      "players.",
    picture: h(Rows, { play: laid("||", "||") }),
  },
  {
    title: "Draw and place",
    text:
      "Take turns to draw a card and put it on your own side of any row, up to four in each. Nothing is hidden, " +
      "and nothing moves again.",
    picture: h(Rows, { play: laid("As Kd|9d|", "Qh Th||Jd"), marked: "Th" }),
  },
  {
    title: "Win two rows",
    text:
      "When all are full, each row has two five-card poker hands. The better one takes the row, and two rows " +
      "win. Aces are high only.",
    picture: h(Rows, {
      play: laid("As Kd Ks Ad|9d 9h 7c 8s|7s Qc 8d Td", "Qh Th 8h 7h|Tc Ts Kc 7d|Jd Jc Qs 9s"),
      overlay: (seat, row) =>
        seat === [0, 0, 1][row] && html`<span class="taken" role="img" aria-label="Takes the row" />`,
    }),
  },
];

export const finePoints = () => [
  {
    title: "Who starts",
    points: [
      "The players cut the deck, and the lower card deals. Equal cuts are cut again.",
      "The player who did not deal moves first. In a match, the deal then alternates.",
      "A drawn card is seen by both, and must be placed. Five cards are never drawn.",
    ],
  },
  {
    title: "Scoring and ties",
    points: [
      "Whoever takes two or three rows scores +1, and the other −1.",
      "A row in which both hands are exactly as strong goes to nobody.",
      "If nobody takes two rows, the hand is drawn and both score 0.",
    ],
  },
  {
    title: "With 32 cards",
    points: [
      "The ace is high only, so A 7 8 9 10 is no straight.",
      "A full house beats a flush, although the flush is the rarer here.",
    ],
  },
];
