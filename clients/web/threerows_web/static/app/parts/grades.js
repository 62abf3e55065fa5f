// The engine's grades.
import { html } from "../ui.js";
import { capitalised } from "../words.js";

/** @import { Grade, MoveAnalysis } from "../../sdk/types.js" */

const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** The grade of a move that was not good. @param {{grade?: Grade}} move */
export const fault = ({ grade }) => (grade === "good" ? undefined : grade);

/** The expected points that a move gave up. @param {MoveAnalysis} move */
export const lossOf = (move) => move.best_value - move.value;

/** @param {Grade} [grade] */
export const gradeWord = (grade = "good") => html`<b class="verdict ${grade}">${capitalised(grade)}</b>`;

/** @param {{grade?: Grade}} move */
export function gradeMark(move) {
  const grade = fault(move);
  const name = capitalised(grade ?? "");
  return grade && html`<b class="verdict ${grade}" role="img" aria-label=${name} title=${name}>${MARKS[grade]}</b>`;
}
