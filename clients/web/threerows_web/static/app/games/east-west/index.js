import { Chip } from "../../cards/card.js";
import { deckFrom, spoken, written } from "../../cards/names.js";
import { topOf } from "../../fairness/check.js";
import { lazy } from "../../lazy.js";
import { h, html } from "../../ui.js";
import { Analysis, remark, verdictMark } from "./analysis.js";
import { Picture, finePoints, lessons } from "./guide.js";
import { Rows, SIDES } from "./rows.js";
import { scorer } from "./scorer.js";

/** @import { EastWestPlay } from "../../../sdk/types.js" */
/** @import { Game } from "../index.js" */

/** @type {Game} */
export const eastWest = {
  id: "east-west",
  name: "East-West",
  tagline: "A duel for two by Reiner Knizia. Draw a card, pick a row, and win two rows of three.",
  deck: deckFrom("7"),
  hidesCards: false,
  seatName: (seat) => SIDES[seat],
  Picture,
  Mini: ({ view }) => h(Rows, { play: /** @type {EastWestPlay} */ (view.play) }),
  lessons,
  finePoints,
  Felt: lazy(async () => (await import("./felt.js")).Felt),
  Aside: lazy(async () => (await import("./felt.js")).Unseen),
  Analysis,
  remark,
  scorer,

  lay(events) {
    /** @type {EastWestPlay} */
    const play = { dealer: null, board: [], rows: SIDES.map(() => [[], [], []]), drawn: null };
    /** @type {number[]} */
    let toAct = [];
    for (const event of events) {
      if (event.type === "board_dealt") [play.dealer, play.board] = [event.dealer, event.board];
      if (event.type === "card_drawn") [play.drawn, toAct] = [event.card, [event.seat]];
      if (event.type === "card_placed") {
        play.rows[event.seat][event.row].push(event.card);
        [play.drawn, toAct] = [null, []];
      }
    }
    return { play, toAct };
  },

  tell(event, who) {
    switch (event.type) {
      case "dealer_cut":
        return event.cuts
          .map((cut) => cut.map((card, seat) => `${who(seat)} cut the ${spoken(card)}.`).join(" "))
          .join(" ");
      case "board_dealt":
        return `${who(event.dealer)} dealt the board: ${event.board.map(spoken).join(", ")}.`;
      case "card_drawn":
        return `${who(event.seat)} drew the ${spoken(event.card)}.`;
      case "card_placed":
        return `${who(event.seat)} put the ${spoken(event.card)} in row ${event.row + 1}.`;
    }
  },

  madeForYou: (event) =>
    event.type === "card_placed" ? `the ${written(event.card)} was put in row ${event.row + 1} for you` : undefined,

  notation: (event, judged) =>
    event.type === "card_placed" &&
    html`${judged && verdictMark(judged)}${h(Chip, { card: event.card })}<span class="quiet">
      row ${event.row + 1}
    </span>`,

  checkDeal({ events }, shuffled) {
    const cut = events.flatMap((event) => (event.type === "dealer_cut" ? event.cuts.flat() : []));
    const board = events.flatMap((event) => (event.type === "board_dealt" ? event.board : []));
    const cardsOf = (/** @type {"card_drawn" | "card_placed"} */ type) =>
      events.flatMap((event) => (event.type === type ? [event.card] : []));
    const [drawn, placed] = [cardsOf("card_drawn"), cardsOf("card_placed")];
    return [
      ...(cut.length ? [{ claim: "The cut follows from the seed", holds: topOf(cut, shuffled("cut")) }] : []),
      {
        claim: "The board and every card drawn came off the top of the shuffled deck",
        holds: board.length === 3 && topOf([...board, ...drawn], shuffled("deal")) && topOf(placed, drawn),
      },
    ];
  },
};
