// The table of someone who is playing: the others' boards, their own, and what they can do next.
import { useAction } from "../../hooks.js";
import { ask } from "../../identity.js";
import { Confirm } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { Clock } from "../../table/clock.js";
import { who } from "../../table/narration.js";
import { prompt } from "../../table/outcome.js";
import { sendingNote } from "../../table/sending.js";
import { classes, h, html, range, useId, useRef, useState } from "../../ui.js";
import { counted, listed } from "../../words.js";
import { placementsOf } from "./draft.js";
import { LiveCards } from "./live.js";
import { Seat, plate } from "./seat.js";
import { Setter } from "./setter.js";

/** @import { useDraft } from "./draft.js" */
/** @import { Scene } from "./play.js" */

/** @typedef {{scene: Scene, draft: ReturnType<typeof useDraft>}} Props */

/** @param {Scene} scene */
const clock = ({ connection, view: { deadline } }) => deadline && h(Clock, { connection, deadline });

/** @param {Scene} scene @param {unknown} detail */
export const waiting = (scene, detail) =>
  prompt(`Waiting for ${listed(scene.toAct.map((seat) => who(scene, seat)))}`, detail, clock(scene));

/** @param {Props & {seat: number}} props */
export function Turn({ scene, draft, seat }) {
  const { view, legal, names } = scene;
  const { place, placed, loose } = draft;
  const [suited, setSuited] = useState(false);
  const hinting = useAction();
  const liveId = useId();
  const latest = useRef(draft);
  latest.current = draft;
  const suggest = () =>
    hinting.run(async () => {
      const move = await ask((client) => client.hint(view.table));
      if (move.type === "set_cards" && latest.current.turn === draft.turn) latest.current.arrange(placementsOf(move));
    });

  /** @param {unknown} label @param {boolean} able @param {() => void} action */
  const tool = (label, able, action) =>
    html`<button class="button slim" aria-disabled=${!able} onClick=${() => able && action()}>${label}</button>`;
  const choosing = place.fantasyland > 0 && placed.length + loose.length > 0;
  const others = range(names.length - 1).map((step) => (seat + 1 + step) % names.length);
  return html`
    <div class=${classes("rivals", choosing && "idle")} style=${{ "--rivals": others.length }}>
      ${others.map((other) => h(Seat, { key: other, scene, seat: other }))}
    </div>
    ${h(Setter, { scene, draft, suited })}
    <div class="own-line">
      ${plate(scene, seat)}
      <div class="cluster">
        ${
          choosing
            ? html`<span data-repeats>${tool(suited ? "By rank" : "By suit", true, () => setSuited(!suited))}</span>`
            : html`<button class="button slim live-toggle" popovertarget=${liveId}>Live<span class="unseen-text"> cards</span></button>`
        }
        ${tool("Clear", placed.length > 0 && !draft.sending, () => draft.arrange([]))}
        ${!view.rated && !view.tournament && tool([icon("spark"), "Hint"], legal.length > 0 && !hinting.busy, suggest)}
      </div>
    </div>
    <div class="panel stack live-popover" popover="auto" id=${liveId}>${h(LiveCards, { scene })}</div>
    ${instructions({ scene, draft }, legal.length ? hinting.problem : "")}`;
}

/** @param {Props} props @param {string} trouble */
function instructions({ scene, draft }, trouble) {
  const { connection, view, legal } = scene;
  const { place, placed, loose, missing, doomed, ruinous, ready, set } = draft;
  if (draft.sending) return prompt("Setting your cards…", sendingNote(connection));

  const holding = placed.length + loose.length > 0;
  let help = html`Drag a card, or tap a row.<span class="keys"> Keys: 1, 2, 3 and Backspace.</span>`;
  if (!holding) help = place.fantasyland && place.rows[0].length ? "Your board is face down until the showdown." : "";
  else if (!legal.length) help = "You can arrange your cards meanwhile.";
  else if (!missing)
    help =
      view.deadline && !ruinous && connection.live
        ? "Stay on this page, and they are set if time runs out."
        : "Tap a card to take it back.";
  const warning = doomed && (ruinous ? "This makes a foul certain." : "A foul is now certain.");
  const detail = html`${!warning && help}<span role="status" class="foul-warning">${warning}</span>`;
  if (!legal.length) return waiting(scene, detail);

  const confirm =
    ready && ruinous
      ? h(Confirm, { label: "Set anyway", question: "Yes, foul", onConfirm: set })
      : html`<button class="button primary" aria-disabled=${!ready} onClick=${ready ? set : undefined}>Confirm</button>`;
  const task = placed.length ? `Set ${missing} more` : `Set ${counted(missing, "card")}`;
  return prompt(missing ? task : "All set?", detail, [clock(scene), confirm], trouble || draft.problem);
}
