import { Chip } from "../../cards/card.js";
import { spoken, topOf, written } from "../../cards/names.js";
import { gradeMark } from "../../parts/grades.js";
import { h, html } from "../../ui.js";
import { Analysis, remark } from "./analysis.js";
import { Felt, Unseen } from "./felt.js";
import { SIDES } from "./rows.js";

/** @import { EastWestPlay } from "../../../sdk/types.js" */
/** @import { Drawing } from "../index.js" */

/** @type {Drawing} */
export const eastWest = {
  hidesCards: false,
  Felt,
  Aside: Unseen,
  Analysis,
  remark,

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
    html`${judged && gradeMark(judged)}${h(Chip, { card: event.card })}<span class="quiet">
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
