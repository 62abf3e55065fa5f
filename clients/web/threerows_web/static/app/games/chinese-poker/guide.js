import { Fan } from "../../cards/card.js";
import { h, html } from "../../ui.js";
import { ThreeRows, inRows } from "./rows.js";

const OURS = "8h 8c Ad Js Jd 4c 4h 9s Kh Qh Th 6h 2h".split(" ");
const THEIRS = "Ac Qd 5s 7s 7d 7c Kc 3d 9c 8d 7h 6s 5c".split(" ");

export function Picture() {
  return h(Fan, { cards: "8c 8h 4h 4c 9s Jd Js 2h 6h Th Qh Kh As".split(" "), class: "arc" });
}

/** @param {string[]} cards @param {string[]} captions */
const laid = (cards, captions) => h(ThreeRows, { rows: inRows(cards), captions });

export const lessons = () => [
  {
    title: "Thirteen cards each",
    text: "Two to four players each get thirteen of the 52 cards. Nobody else sees yours, and everyone plays at once.",
    picture: h(Picture, {}),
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
