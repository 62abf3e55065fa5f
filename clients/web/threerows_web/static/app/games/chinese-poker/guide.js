import { h, html } from "../../ui.js";
import { ThreeRows, inRows } from "./rows.js";

const OURS = "8h 8c Ad Js Jd 4c 4h 9s Kh Qh Th 6h 2h".split(" ");
const THEIRS = "Ac Qd 5s 7s 7d 7c Kc 3d 9c 8d 7h 6s 5c".split(" ");

/** @param {string[]} cards @param {string[]} captions */
const laid = (cards, captions) => h(ThreeRows, { rows: inRows(cards), captions });

/** @param {import("../index.js").Listing} game */
export const lessons = (game) => [
  {
    title: "Thirteen cards each",
    text: "Two to four players each get thirteen of the 52 cards. Nobody else sees yours, and everyone plays at once.",
    picture: h(game.Picture, {}),
  },
  {
    title: "Make three hands",
    text:
      "Three cards in front, five in the middle, five at the back. Each must beat the one before it, or it is a " +
      "foul. Three cards make no straight or flush.",
    picture: laid(OURS, ["Front: a pair", "Middle: two pair", "Back: a flush"]),
  },
  {
    title: "Compare with everyone",
    text:
      "Back meets back, middle meets middle, front meets front. Each row you win is a point from that opponent, " +
      "and each you lose is a point to them.",
    picture: html`<div class="cluster">
      ${laid(OURS, ["Pair +1", "Two pair −1", "Flush +1"])}
      ${laid(THEIRS, ["Ace high −1", "Three sevens +1", "Straight −1"])}
    </div>`,
  },
];

/** @param {string[]} heads @param {(string | number)[][]} lines */
export const prices = (heads, lines) => html`<table>
  <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
  <tbody>
    ${lines.map(
      ([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
    )}
  </tbody>
</table>`;

export const finePoints = () => [
  {
    title: "Ties and the wheel",
    points: [
      "A tied row scores nothing for either player.",
      "A 2 3 4 5, called the wheel, is the lowest straight. No straight wraps round, as Q K A 2 3 would.",
      "The front meets the middle rank by rank, and a missing card loses: Q Q 5 is below Q Q 5 3 2.",
    ],
  },
  {
    title: "What a foul costs",
    points: [
      "As a rule, nothing: a fouled hand is sent back, and you try again.",
      "With the house rule Fouls: Penalize, it stands. It loses all three rows to each player who did not foul, " +
        "pays their bonuses and royalties, and earns none. Two fouls pay each other nothing.",
    ],
  },
  {
    title: "Royalties",
    points: [
      "Only with the house rule Royalties: Casino. A big hand that wins its row collects extra from that opponent.",
      prices(
        ["Hand", "Front", "Middle", "Back"],
        [
          ["Three of a kind", 3, "", ""],
          ["Full house", "", 2, ""],
          ["Four of a kind", "", 8, 4],
          ["Straight flush", "", 10, 5],
        ],
      ),
    ],
  },
  {
    title: "Naturals",
    points: [
      "Only with the house rule Naturals: Classic. Declare one instead of arranging, and each opponent pays its " +
        "price. Of two, the later in this list collects.",
      prices(
        ["The thirteen cards", "Price"],
        [
          ["Six pairs", 3],
          ["Three straights", 3],
          ["Three flushes", 3],
          ["Dragon: one of every rank", 13],
        ],
      ),
    ],
  },
];
