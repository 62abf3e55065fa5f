import { html } from "../ui.js";
import { signed, tone } from "../words.js";
import { scoresAfter } from "./log.js";
import { useScrollToCurrent } from "./moves.js";

/** @import { Scene } from "./scene.js" */

/** Points hand by hand, and the totals. A hand's number leads to its showdown. @param {{scene: Scene}} props */
export function ScoreSheet({ scene }) {
  const { view, log, names, cursor } = scene;
  const sheet = useScrollToCurrent(scene.hand.number);
  const extra = view.hand - (view.hands - view.hands_left);
  const lines = log.hands.map(
    ({ number, ended, steps, events: [start] }) => html`<tr key=${number}>
    <th scope="row">
      <button aria-label="Hand ${number}" aria-current=${number === scene.hand.number ? "true" : undefined}
        onClick=${() => cursor.visit(steps[steps.length - 1].seq)}>${number}${"extra" in start && start.extra && "*"}</button>
    </th>
    ${names.map((_, seat) => {
      const points = ended?.result?.points[seat];
      return points === undefined
        ? html`<td class="quiet">–</td>`
        : html`<td class=${tone(points)}>${signed(points)}</td>`;
    })}
  </tr>`,
  );
  return html`<section class="panel stack" aria-label="Score sheet">
    <div class="cluster spread"><h2>Score sheet</h2><span class="fine">Hand ${view.hands - view.hands_left} of ${view.hands}${extra > 0 && `, and ${extra} extra*`}</span></div>
    <div class="score-sheet" ref=${sheet}><table>
      <thead>
        <tr>
          <th scope="col">
            Hand</th>${names.map((name) => html`<th scope="col"><span class="name" title=${name}>${name}</span></th>`)}
        </tr>
      </thead>
      <tbody>${lines}</tbody>
      <tfoot>
        <tr>
          <th scope="row">
            Total
          </th>${scoresAfter(log.hands[log.hands.length - 1]).map((score) => html`<td>${signed(score)}</td>`)}
        </tr>
      </tfoot>
    </table></div>
  </section>`;
}
