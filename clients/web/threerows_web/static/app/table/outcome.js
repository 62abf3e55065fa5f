// The line under the cards when no move is being asked for: a showdown, a look at the past, or the end.
import { problemNote } from "../parts/notices.js";
import { h, html } from "../ui.js";
import { Clock } from "./clock.js";
import { handOutcome, matchOutcome } from "./narration.js";
import { useRematch, useRematchOffer } from "./rematch.js";

/** @import { Scene } from "./scene.js" */

/** @param {unknown} headline @param {unknown} detail @param {unknown} [actions] @param {string} [problem] */
export const prompt = (headline, detail, actions, problem) => html`<div class="prompt quiet-focus" tabindex="-1">
  <div><p class="headline display">${headline}</p>${detail && html`<p class="fine">${detail}</p>`}</div>
  <div class="cluster">${actions}</div>
  ${problemNote(problem)}
</div>`;

/** @param {{scene: Scene}} props */
export function Outcome({ scene }) {
  const { cursor, view } = scene;
  if (cursor.mode === "past") return h(LookingBack, { scene });
  return h(view.status === "ended" ? MatchOver : HeldShowdown, { scene });
}

/** The viewer's own clock, if it is running. @param {Scene} scene */
const ownClock = ({ connection, view }) =>
  view.legal.length > 0 && view.deadline && h(Clock, { connection, deadline: view.deadline });

/** @param {{scene: Scene}} props */
function HeldShowdown({ scene }) {
  const clock = ownClock(scene);
  const next = html`<button class="button primary" onClick=${scene.cursor.moveOn}>Next hand</button>`;
  return prompt(handOutcome(scene), clock ? "Your clock is running in the next hand." : "The next hand is dealt.", [
    clock,
    next,
  ]);
}

/** @param {{scene: Scene}} props */
function LookingBack({ scene }) {
  const { view, game, hand, step, cursor } = scene;
  const offer = useRematchOffer(scene).note;
  const moves = hand.steps.indexOf(step);
  const moment = moves ? `Move ${moves}` : "The deal";
  const back = view.legal.length
    ? "Your turn: back to the game"
    : view.status === "ended"
      ? "Skip to the end"
      : "Back to live";
  const replaying = hand.number > 1 || view.hands > 1 ? `Replaying hand ${hand.number}.` : "Replaying.";
  return prompt(
    step.event === hand.ended ? handOutcome(scene) : moment,
    game.remark?.(scene) ?? replaying + offer,
    html`${ownClock(scene)}
      <button class=${view.legal.length ? "button primary" : "button"} onClick=${() => cursor.go(view.seq)}>
        ${back}
      </button>`,
  );
}

/** @param {{scene: Scene}} props */
function MatchOver({ scene }) {
  const { connection, view, log, cursor } = scene;
  const { rematch, busy, problem } = useRematch(connection, view);
  const { note: offer, label } = useRematchOffer(scene);
  const hasOpponent = view.seats.some((other, seat) => seat !== view.seat && other?.name !== "Deleted player");
  const [headline, reason] = matchOutcome(scene);
  return prompt(
    headline,
    reason + offer,
    html`
      <button class="button" onClick=${() => cursor.go(log.steps[0].seq)}>Replay</button>
      ${
        view.tournament
          ? html`<a class="button primary" href="/tournaments/${view.tournament}">Standings</a>`
          : view.seat === null
            ? view.rematch && html`<a class="button primary" href="/t/${view.rematch}">Watch the rematch</a>`
            : hasOpponent &&
              html`<button class="button primary" aria-disabled=${busy} onClick=${rematch}>${label}</button>`
      }`,
    problem,
  );
}
