// What can be done with a hand once it has ended.
import { DealCheck } from "../fairness/panel.js";
import { Switch } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { h, html, useState } from "../ui.js";

/** @import { Scene } from "./scene.js" */

/** @param {{scene: Scene, reveal: boolean, setReveal: (on: boolean) => void, analysing: boolean, setAnalysing: (on: boolean) => void}} props */
export function Review({ scene, reveal, setReveal, analysing, setAnalysing }) {
  const [checking, setChecking] = useState(false);
  const label = "Show everyone's cards";
  return html`<section class="panel stack" aria-label="Review">
    <div class="pair">
      <button class="button slim" aria-expanded=${analysing} onClick=${() => setAnalysing(!analysing)}>${icon("chart")}Analyse</button>
      <button class="button slim" aria-expanded=${checking} onClick=${() => setChecking(!checking)}>${icon("shield")}Check this deal</button>
    </div>
    ${scene.game.hidesCards && html`<label class="cluster spread">${label}${h(Switch, { label, value: reveal, onChange: setReveal })}</label>`}
    ${checking && h(DealCheck, { scene })}
  </section>`;
}
