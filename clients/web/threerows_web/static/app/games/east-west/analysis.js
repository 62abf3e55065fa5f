// Where a hand was won. A value is the mover's expected points, from −1 to 1; a chance is West's, a draw counting half.
import { Chip } from "../../cards/card.js";
import { fault, gradeMark, gradeWord, lossOf } from "../../parts/grades.js";
import { classes, h, html } from "../../ui.js";
import { signed } from "../../words.js";

/** @import { MoveAnalysis } from "../../../sdk/types.js" */
/** @import { Scene } from "./felt.js" */

const KEY = "Winning chances, move by move; a draw counts half. Pick a move to see it.";
const WORTH_SHOWING = 1;
const [WIDTH, HEIGHT] = [300, 110];

/** @param {MoveAnalysis} move */
const cost = (move) => 50 * lossOf(move);
/** @param {number} seat @param {number} value */
const chance = (seat, value) => 50 + (seat ? -50 : 50) * value;
/** @param {number} share */
const percent = (share) => `${Math.round(share)}%`;

/** Where the card just placed would have done better. @param {Scene} scene */
export function betterRow({ analysis, step }) {
  const move = analysis?.find(({ seq }) => seq === step.event.seq);
  return move?.best.type === "place" && cost(move) >= WORTH_SHOWING ? { seat: move.seat, row: move.best.row } : null;
}

/** @param {{scene: Scene, moves: MoveAnalysis[]}} props */
export function Analysis({ scene, moves }) {
  const { names, hand } = scene;
  const chances = [50, ...moves.map((move) => chance(move.seat, move.value))];
  const now = moves.filter(({ seq }) => seq <= scene.cursor.seq).length;
  const lost = names.map((_, seat) => moves.reduce((sum, move) => sum + (move.seat === seat ? cost(move) : 0), 0));
  // From even chances to the end, whatever the choices did not do, the draws did.
  const skill = lost[1] - lost[0];
  const luck = chances[moves.length] - 50 - skill;
  const faults = moves.filter(fault);
  const go = (/** @type {MoveAnalysis | undefined} */ move) =>
    scene.cursor.visit((hand.steps.find(({ event }) => event.seq === move?.seq) ?? hand.steps[0]).seq);
  const favours = (/** @type {number} */ swing) =>
    Math.round(swing)
      ? html`<span class="name">${names[swing > 0 ? 0 : 1]}</span><b>${signed(Math.abs(swing))}%</b>`
      : "Even";
  return html`
    <div class="chances">
      ${names.map(
        (name, seat) => html`<span class=${seat ? "east" : "west"}>
        <span class="name">${name}</span><b>${percent(seat ? 100 - Math.round(chances[now]) : chances[now])}</b>
      </span>`,
      )}
    </div>
    ${h(Chart, { moves, chances, now, go })}
    <p class="comment">${remark(scene) ?? KEY}</p>
    <dl class="split">
      <dt>Luck <span class="fine">what the draws did</span></dt><dd>${favours(luck)}</dd>
      <dt>Skill <span class="fine">what the choices did</span></dt><dd>${favours(skill)}</dd>
    </dl>
    ${!faults.length && html`<p class="gain">No mistakes.</p>`}
    ${
      faults.length > 0 &&
      html`<ul class="moves" aria-label="Mistakes">
      ${faults.map(
        (
          move,
        ) => html`<li><button aria-current=${move === moves[now - 1] ? "step" : undefined} onClick=${() => go(move)}>
        <span class="number">${moves.indexOf(move) + 1}</span><span class="name">${names[move.seat]}</span>
        ${gradeMark(move)}${move.best.type === "place" && h(Chip, { card: move.best.card })}<span class="quiet">
          −${percent(cost(move))}
        </span>
      </button></li>`,
      )}
    </ul>`
    }`;
}

/** @param {Scene} scene */
export function remark({ names, step, analysis }) {
  const move = analysis?.find(({ seq }) => seq === step.event.seq);
  if (move?.best.type !== "place") return null;
  const how = html` <span class="tag">${move.exact ? "exact" : "estimate"}</span>`;
  if (cost(move) < WORTH_SHOWING)
    return html`${names[move.seat]} could not have done ${cost(move) ? "much " : ""}better.${how}`;
  const [best, played] = [move.best_value, move.value].map((value) => percent(chance(0, value)));
  const better = `Row ${move.best.row + 1} would have left ${names[move.seat]} ${best}, not ${played}.`;
  return html`${fault(move) && [gradeWord(move.grade), ". "]}${better}${how}`;
}

/** @param {{moves: MoveAnalysis[], chances: number[], now: number, go: (move?: MoveAnalysis) => void}} props */
function Chart({ moves, chances, now, go }) {
  const x = (/** @type {number} */ move) => (WIDTH * move) / moves.length;
  const y = (/** @type {number} */ move) => HEIGHT * (1 - chances[move] / 100);
  const line = chances.map((_, move) => `${x(move)},${y(move)}`).join(" ");
  const pick = (/** @type {MouseEvent} */ event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    go(moves[Math.round((moves.length * (event.clientX - left)) / width) - 1]);
  };
  return html`<svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" onClick=${pick}
      aria-label="West's winning chances after each move: ${chances.slice(1).map(percent).join(", ")}">
    <rect class="east" width=${WIDTH} height=${HEIGHT} />
    <polygon class="west" points="0,${HEIGHT} ${line} ${WIDTH},${HEIGHT}" />
    <path class="even" d="M0 ${HEIGHT / 2}H${WIDTH}" />
    <polyline points=${line} />
    <path class="now" d="M${x(now)} 0V${HEIGHT}" />
    ${moves.map(
      (move, index) =>
        fault(move) &&
        html`<circle class=${classes("verdict", move.grade)}
      cx=${x(index + 1)} cy=${y(index + 1)} r="4" />`,
    )}
  </svg>`;
}
