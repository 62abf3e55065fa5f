import { Chip } from "../cards/card.js";

import { problemNote } from "../parts/notices.js";
import { classes, h, html, typed, useEffect, useId, useRef } from "../ui.js";

/** @import { Entry } from "./entries.js" */

/**
 * `next` says that this field gets the next tap.
 * @param {{entry: Entry, next: boolean, onInput: (text: string) => void, onFocus: (focused: boolean) => void}} props
 */
export function CardField({ entry, next, onInput, onFocus }) {
  const id = useId();
  const input = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    // Tapping moves on from field to field, and the deck must not hide the one being filled.
    if (next && document.activeElement?.closest(".picker")) input.current?.scrollIntoView({ block: "nearest" });
  }, [next]);
  const { label, where, text, cards, size, twice, problem } = entry;
  return html`<div class=${classes("card-field", next && "next")}>
    <label for=${id}>${label}</label>
    <input id=${id} ref=${input} value=${text} maxlength="100" placeholder="${size} cards" aria-label=${where}
      aria-invalid=${Boolean(problem)} aria-describedby="${id}-read"
      autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck=${false}
      onInput=${(/** @type {Event} */ event) => onInput(typed(event))}
      onFocus=${() => onFocus(true)} onBlur=${() => onFocus(false)} />
    <div id="${id}-read">
      <p class="chips">${cards.map((card) => h(Chip, { card, class: classes(twice.includes(card) && "twice") }))}</p>
      ${problemNote(problem)}
    </div>
  </div>`;
}

/**
 * The whole deck, to tap cards in and out.
 * @param {{deck: string[], entries: Entry[], next?: Entry, onTap: (card: string) => void}} props
 */
export function Picker({ deck, entries, next, onTap }) {
  const used = entries.flatMap(({ cards }) => cards);
  return html`<section class=${classes("felt picker", next && "needed")} aria-label="The deck">
    <p class="fine clipped" aria-live="polite">
      ${next ? html`Tap the cards of <b>${next.where}</b>` : "Tap a card to take it out again."}
    </p>
    <div style=${{ "--ranks": deck.length / 4 }}>
      ${deck.map(
        (card) => html`<button aria-pressed=${used.includes(card)} onClick=${() => onTap(card)}>
        ${h(Chip, { card, class: classes(used.includes(card) && "gone") })}
      </button>`,
      )}
    </div>
  </section>`;
}
