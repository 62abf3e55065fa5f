// A match's review, and its mistakes as puzzles.
import { gameFor } from "../games/index.js";
import { useAnswer, useTitle } from "../hooks.js";
import { Choice } from "../parts/controls.js";
import { gradeWord } from "../parts/grades.js";
import { LineChart } from "../parts/line-chart.js";
import { DeadEnd, problemNote } from "../parts/notices.js";
import { redirect, useQuery } from "../router.js";
import { h, html, useLayoutEffect, useState } from "../ui.js";
import { counted, seatNames, signed, tone } from "../words.js";
import { addressOf, positionIn } from "./position.js";
import { Puzzle } from "./puzzle.js";

/** @import { Mistake, Review, View } from "../../sdk/types.js" */

const MISTAKES_AT_FIRST = 10;

/**
 * One address for the review, for `retry=N`, which is a seat's Nth largest mistake as a puzzle, and for `open=N`,
 * which leads to it on the analysis board.
 * @param {{id: string}} props
 */
export function ReviewPage({ id }) {
  const [query, change] = useQuery();
  useTitle(query.has("retry") ? "Retry your mistakes" : "Match review");
  const [[done, hands], setProgress] = useState([0, 0]);
  const { value, problem } = useAnswer(
    (client, signal) =>
      Promise.all([client.view(id), client.review(id, { signal, progress: (...counts) => setProgress(counts) })]),
    [id],
  );
  if (problem) return h(DeadEnd, { title: "No review to show", text: problem });
  if (!value) {
    return html`<div class="page narrow dead-end">
      ${
        hands > 0 &&
        html`<h1>Reviewing the match</h1>
        <progress max=${hands} value=${done} aria-label="Hands analysed" />
        <p class="quiet" role="status">${done} of ${counted(hands, "hand")}. You can leave, and it goes on.</p>`
      }
    </div>`;
  }
  const [view, review] = value;
  const seat = [Number(query.get("seat") ?? NaN), view.seat].find((each) => each !== null && view.seats[each]) ?? 0;
  const mistakes = review.mistakes.filter((mistake) => mistake.seat === seat);
  const number = Number(query.get("retry") ?? query.get("open"));
  if (mistakes[number - 1]) return h(Retry, { view, mistakes, number, opening: query.has("open") });
  return h(Summary, { view, review, seat, mistakes, onSeat: (seat) => change({ seat }) });
}

/** @param {View} view @param {Record<string, number>} query */
const reviewAt = (view, query) =>
  `/t/${view.table}/review?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;

/** @param {{view: View, review: Review, seat: number, mistakes: Mistake[], onSeat: (seat: number) => void}} props */
function Summary({ view, review, seat, mistakes, onSeat }) {
  const [all, setAll] = useState(false);
  const names = seatNames(view);
  const running = (/** @type {"points" | "skill"} */ what) => {
    let sum = 0;
    return [0, ...review.by_hand.map((hand) => (sum += hand[what][seat]))];
  };
  const lines = [
    { name: "Score", values: running("points") },
    { name: "What the play deserved", values: running("skill") },
  ];
  const figure = (/** @type {number} */ points, digits = 1) =>
    html`<td class=${tone(points)}>${signed(points, digits)}</td>`;
  /** @type {[number, string][]} */
  const options = names.map((name, each) => [each, name]);
  /** @param {Mistake} mistake @param {number} place */
  const line = ({ hand, seq, loss, grade }, place) => html`<tr>
    <td><a href=${reviewAt(view, { seat, open: place + 1 })}>Hand ${hand}</a></td>
    <td>${gradeWord(grade)}</td><td>${signed(-loss, 2)}</td>
    <td><a class="fine" href="/t/${view.table}?at=${seq}">Replay</a></td>
  </tr>`;
  return html`<div class="page narrow study">
    <div class="cluster spread">
      <div><h1>Match review</h1><p class="quiet">${gameFor(view.game)?.name}, ${counted(review.by_hand.length, "hand")}</p></div>
      <a class="button slim" href="/t/${view.table}">Back to the table</a>
    </div>
    <section class="panel stack" aria-label="Luck and skill">
      <table>
        <thead><tr>${["Player", "Points", "Skill", "Luck", "Given up"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>
          ${review.seats.map(
            ({ points, skill, luck, given_up }, each) => html`<tr>
              <th scope="row"><bdi class="name">${names[each]}</bdi></th>
              ${figure(points, 0)}${figure(skill)}${figure(luck)}<td>${given_up.toFixed(1)}</td>
            </tr>`,
          )}
        </tbody>
      </table>
      <p class="fine">Skill is a seat's share of what the others' moves gave up, less what its own did. Luck is the rest.</p>
    </section>
    ${h(Choice, { label: "Whose play", options, value: seat, onChange: onSeat })}
    ${
      review.by_hand.length > 0 &&
      html`<section class="panel" aria-label="The course of the match">
        ${h(LineChart, { lines, base: 0, ends: ["Start", `Hand ${review.by_hand.length}`], format: (value) => signed(value, 1) })}
      </section>`
    }
    <section class="panel stack" aria-label="Mistakes">
      <div class="cluster spread">
        <h2>Largest mistakes</h2>
        ${mistakes.length > 0 && html`<a class="button primary" href=${reviewAt(view, { seat, retry: 1 })}>Retry ${seat === view.seat ? "your" : "these"} mistakes</a>`}
      </div>
      ${mistakes.length ? html`<table><tbody>${mistakes.slice(0, all ? undefined : MISTAKES_AT_FIRST).map(line)}</tbody></table>` : html`<p class="gain">None: every move was good.</p>`}
      ${!all && mistakes.length > MISTAKES_AT_FIRST && html`<button class="button slim bare" onClick=${() => setAll(true)}>Show all ${mistakes.length}</button>`}
    </section>
  </div>`;
}

/** @param {{view: View, mistakes: Mistake[], number: number, opening: boolean}} props */
function Retry({ view, mistakes, number, opening }) {
  const { hand, seq, seat, loss, grade } = mistakes[number - 1];
  const game = gameFor(view.game);
  const { value: then, problem } = useAnswer((client) => client.view(view.table, { at: seq - 1, reveal: true }), [seq]);
  const position = game && then && positionIn(game, view.options, then.play, seat);
  useLayoutEffect(() => void (opening && position && redirect(addressOf("/analyse", position))), [then]);
  if (!position || opening) return problemNote(problem);
  const about = html`<p>Hand ${hand}: the move played here gave up ${loss.toFixed(2)} (${gradeWord(grade)}). Find a good one.</p>`;
  const next =
    number < mistakes.length
      ? html`<a class="button slim" href=${reviewAt(view, { seat, retry: number + 1 })}>Next mistake</a>`
      : html`<a class="button slim" href=${reviewAt(view, { seat })}>Finish</a>`;
  return html`<div class="page study">
    <div class="cluster spread">
      <div><h1>Retry ${seat === view.seat ? "your" : "the"} mistakes</h1><p class="quiet">${number} of ${mistakes.length}, the largest first</p></div>
      <a class="button slim" href=${reviewAt(view, { seat })}>Back to the review</a>
    </div>
    ${h(Puzzle, { position, names: seatNames(view), about, next })}
  </div>`;
}
