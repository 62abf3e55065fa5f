import { h, html, range } from "../../ui.js";
import { Rows, SIDES } from "./rows.js";

/** @import { EastWestPosition, EastWestResult } from "../../../sdk/types.js" */

/** @type {import("../../scorer/page.js").Scorer} */
export const scorer = {
  shared: [{ id: "board", label: "Board", size: 3 }],
  fields: (seat) => range(3).map((row) => ({ id: `${seat}.${row}`, label: `Row ${row + 1}`, size: 4 })),
  stances: () => [],

  position(cardsIn) {
    const rows = SIDES.map((_, seat) => range(3).map((row) => cardsIn(`${seat}.${row}`)));
    return /** @type {EastWestPosition} */ ({ board: cardsIn("board"), rows });
  },

  debts: (/** @type {EastWestResult} */ { points }) => [{ seats: [0, 1], points: points[0] }],

  /** @param {{position: EastWestPosition, result: EastWestResult, names: string[]}} props */
  Showdown: ({ position, result, names }) => html`<section class="felt east-west" aria-label="The showdown">
    <p class="sides">${names.map((name) => html`<b class="name">${name}</b>`)}</p>
    ${h(Rows, { play: position, result })}
  </section>`,
};
