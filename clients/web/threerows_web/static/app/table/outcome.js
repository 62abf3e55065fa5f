// The line under the cards when no move is being asked for: a showdown, a look at the past, or the end.
import { ThreeRowsError } from "../../sdk/threerows.js";
import { useAction } from "../hooks.js";
import { ask } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { navigate } from "../router.js";
import { h, html, useEffect, useRef } from "../ui.js";
import { listed } from "../words.js";
import { handOutcome, matchOutcome } from "./narration.js";
import { Clock } from "./plate.js";

/** @import { Scene } from "./scene.js" */

/** @param {unknown} headline @param {unknown} detail @param {unknown} [actions] @param {string} [problem] */
export const prompt = (headline, detail, actions, problem) => html`<div class="prompt">
  <div><p class="headline display">${headline}</p>${detail && html`<p class="fine">${detail}</p>`}</div>
  <div class="cluster">${actions}</div>
  ${problemNote(problem)}
</div>`;

/** @param {{scene: Scene}} props */
export function Outcome({ scene }) {
  return h({ present: MatchOver, showdown: HeldShowdown, past: LookingBack }[scene.cursor.mode], { scene });
}

/** The player's last control has just gone, so the keyboard is handed to the button that comes next. */
function useHandedFocus() {
  const button = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (document.activeElement === document.body) button.current?.focus({ preventScroll: true });
  }, []);
  return button;
}

/** @param {{scene: Scene}} props */
function HeldShowdown({ scene }) {
  const { connection, view, cursor } = scene;
  const clock = view.legal.length > 0 && view.deadline && h(Clock, { connection, deadline: view.deadline });
  const moveOn = () => {
    cursor.moveOn();
    scrollTo(0, 0); // on a phone, the showdown is longer than the screen
  };
  const next = html`<button class="button primary" ref=${useHandedFocus()} onClick=${moveOn}>Next hand</button>`;
  return prompt(handOutcome(scene), clock ? "Your clock is running in the next hand." : "The next hand is dealt.", [
    clock,
    next,
  ]);
}

/** @param {{scene: Scene}} props */
function LookingBack({ scene }) {
  const { view, hand, step, cursor } = scene;
  const moves = hand.steps.indexOf(step);
  const moment = moves ? `Move ${moves}` : "The deal";
  const back = view.legal.length
    ? "Your turn: back to the game"
    : view.status === "ended"
      ? "Skip to the end"
      : "Back to live";
  return prompt(
    step.event === hand.ended ? handOutcome(scene) : moment,
    view.hands > 1 ? `Replaying hand ${hand.number} of ${view.hands}` : "Replaying",
    html`<button class=${view.legal.length ? "button primary" : "button"} onClick=${() => cursor.go(view.seq)}>
      ${back}
    </button>`,
  );
}

/** @param {{scene: Scene}} props */
function MatchOver({ scene }) {
  const { connection, view, names, step, log, cursor } = scene;
  const { run, busy, problem } = useAction();
  const offered = step.events.flatMap((event) => (event.type === "rematch_offered" ? [event.seat] : []));
  const others = offered.filter((seat) => seat !== view.seat).map((seat) => names[seat]);
  const rematch = () =>
    run(async () => {
      const table = await connection.rematch();
      await ask((client) => client.send(table, { type: "join" })).catch(unlessAlreadyThere);
      navigate(`/t/${table}`);
    });

  const [headline, reason] = matchOutcome(scene);
  const offer = others.length ? ` ${listed(others)} offered a rematch.` : "";
  let label = others.length ? "Accept rematch" : "Rematch";
  if (view.seat !== null && offered.includes(view.seat)) label = "Go to the rematch";
  return prompt(
    headline,
    reason + offer,
    html`
      <button class="button" onClick=${() => cursor.go(log.steps[0].seq)}>Replay</button>
      ${
        view.seat === null
          ? view.rematch && html`<a class="button primary" href="/t/${view.rematch}">Watch the rematch</a>`
          : html`<button class="button primary" aria-disabled=${busy} onClick=${rematch}>${label}</button>`
      }`,
    problem,
  );
}

/** The rematch table itself shows why a seat there cannot be taken again. @param {unknown} error */
function unlessAlreadyThere(error) {
  if (!(error instanceof ThreeRowsError && error.status === 409)) throw error;
}
