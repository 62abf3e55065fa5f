// What can be done with a hand once it has ended.
import { lazy } from "../lazy.js";
import { Switch } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { h, html, useState } from "../ui.js";

/** @import { Scene } from "./scene.js" */

const DealCheck = lazy(async () => (await import("../fairness/panel.js")).DealCheck);
export const BoardLink = lazy(async () => (await import("../study/from-replay.js")).BoardLink);

/**
 * @param {object} props
 * @param {Scene} props.scene
 * @param {boolean} props.reveal
 * @param {(on: boolean) => void} props.setReveal
 * @param {boolean} props.analysing
 * @param {(on: boolean) => void} props.setAnalysing
 * @param {string} [props.problem] Why there is no analysis.
 */
export function Review({ scene, reveal, setReveal, analysing, setAnalysing, problem }) {
  const [checking, setChecking] = useState(false);
  // A spectator's showdown would otherwise move on from under what they have just opened.
  const stay = () => scene.view.seat === null && scene.cursor.mode === "showdown" && scene.cursor.go(scene.cursor.seq);
  const label = "Show everyone's cards";
  return html`<section class="panel stack first-on-phone" aria-label="Review">
    <div class="pair" onClick=${stay}>
      <button class="button slim" aria-expanded=${analysing} onClick=${() => setAnalysing(!analysing)}>
        ${icon("chart")}Analyse
      </button>
      <button class="button slim" aria-expanded=${checking} onClick=${() => setChecking(!checking)}>
        ${icon("shield")}Check this deal
      </button>
    </div>
    ${
      scene.game.hidesCards &&
      html`<label class="cluster spread">
      ${label}${h(Switch, { label, value: reveal, onChange: setReveal })}
    </label>`
    }
    <p class="cluster spread fine">
      ${h(BoardLink, { scene })}
      ${scene.view.status === "ended" && html`<a href="/t/${scene.view.table}/review">Review the match</a>`}
    </p>
    ${checking && h(DealCheck, { scene })}
    ${
      analysing &&
      html`<section class="stack" aria-label="Analysis">
      ${problemNote(problem) ?? analysisIn(scene)}
    </section>`
    }
  </section>`;
}

/** @param {Scene} scene */
function analysisIn(scene) {
  const moves = scene.analysis;
  if (moves?.length) return h(scene.game.Analysis, { scene, moves });
  return html`<p class="empty" role="status">${moves ? "No move was made in this hand." : "Working it out…"}</p>`;
}
