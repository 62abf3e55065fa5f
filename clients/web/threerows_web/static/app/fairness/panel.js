import { icon } from "../parts/icons.js";
import { html, useMemo } from "../ui.js";
import { counted } from "../words.js";
import { checkHand, replacedDeck } from "./check.js";
import { sha256 } from "./sha256.js";

/** @import { Scene } from "../table/scene.js" */

/** @param {{scene: Scene}} props */
export function DealCheck({ scene: { game, connection, hand } }) {
  const { commitment, seed, links, mix, deck, checks, own, replacedFrom } = useMemo(
    () => checkHand(game, connection.events, hand),
    [hand.ended],
  );
  const keyOf = (/** @type {string} */ card) => `${seed}|${mix}|deal|${card}`;
  const fair = checks.every(({ holds }) => holds);
  return html`<div class="stack deal-check">
    <h2 class=${fair ? "gain" : "loss"}>
      <span role="alert">${fair ? "This deal checks out" : "This deal does not check out"}</span>
    </h2>
    <ul class="stack">
      ${checks.map(
        ({ claim, holds }) => html`<li>
        <span class=${holds ? "gain" : "loss"} role="img" aria-label=${holds ? "True:" : "False:"}>
          ${icon(holds ? "tick" : "cross")}
        </span>${claim}
      </li>`,
      )}
    </ul>
    ${replacedFrom > 0 && html`<p><b>${replacedDeck(replacedFrom)}</b></p>`}
    <details>
      <summary>The working</summary>
      <dl>
        <dt>Commitment</dt><dd><code>${commitment}</code></dd>
        <dt>Seed of hand ${hand.number}</dt><dd><code>${seed}</code></dd>
        <dt>Hash the seed's text ${counted(links, "time")} to get the commitment</dt>
        <dd><code>printf %s ${seed} | sha256sum</code></dd>
        <dt>The players' entropy, by seat</dt><dd><code>${mix}</code></dd>
        <dt>Hash each card like this</dt>
        <dd><code>printf %s '${keyOf(deck[0])}' | sha256sum</code></dd>
        <dt>The deck, top first, is in order of those hashes</dt>
        <dd class="hashes">${deck.map((card) => html`<code>${card} ${sha256(keyOf(card)).slice(0, 8)}</code> `)}</dd>
      </dl>
    </details>
    <p class="fine">
      ${
        own
          ? "Worked out in this browser. It shows that the cards were fixed before play, not that nobody could see them."
          : "This browser did not take a seat here, so the check shows only that the log agrees with itself. It " +
            "cannot show that the entropy is what the players sent, or that they saw this commitment first."
      }
    </p>
    <p class="fine">
      This page comes from the server that it checks. To check without it, and every move and score too, download the
      ${" "}log and run <code>threerows verify</code> on it.
    </p>
  </div>`;
}
