import { Chip } from "../cards/card.js";
import { problemNote } from "../parts/notices.js";
import { classes, h, html, typed, useEffect, useId, useRef } from "../ui.js";

/** @import { Entry } from "./entries.js" */

/** As many as a finger can tell apart on a phone. */
const KEYS_ACROSS = 8;

/**
 * @param {object} props
 * @param {Entry} props.entry
 * @param {boolean} props.next Whether this field gets the next tap.
 * @param {boolean} props.tapping Whether the last card was tapped in. Safari gives a tapped button no focus to go by.
 * @param {boolean} props.fouled
 * @param {(text: string) => void} props.onInput
 * @param {(focused: boolean) => void} props.onFocus
 */
export function CardField({ entry, next, tapping, fouled, onInput, onFocus }) {
  const id = useId();
  const input = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    // Tapping moves on from field to field, and the deck must not hide the one being filled.
    if (next && tapping) input.current?.scrollIntoView({ block: "nearest" });
  }, [next, entry.text]);
  const { label, where, text, cards, size, twice, problem } = entry;
  return html`<div class=${classes("card-field", next && "next")}>
    <label for=${id}>${label}</label>
    <input id=${id} ref=${input} value=${text} maxlength="100" placeholder="${size} cards" aria-label=${where}
      aria-invalid=${fouled || Boolean(problem)} aria-describedby="${id}-read"
      autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck=${false}
      onInput=${(/** @type {Event} */ event) => onInput(typed(event))}
      onFocus=${() => onFocus(true)} onBlur=${() => onFocus(false)} />
    <div id="${id}-read">
      <p class="chips">${cards.map((card) => h(Chip, { card, class: classes(twice.includes(card) && "twice") }))}</p>
      ${problemNote(problem)}${fouled && html`<p class="fine loss">Part of a foul</p>`}
    </div>
  </div>`;
}

/**
 * The whole deck, to tap cards in and out.
 * @param {{deck: string[], entries: Entry[], next?: Entry, refusal: string, onTap: (card: string) => void}} props
 */
export function Picker({ deck, entries, next, refusal, onTap }) {
  const used = entries.flatMap(({ cards }) => cards);
  const ranks = deck.length / 4;
  // On a phone a long deck is folded, low ranks beside high, with a column for each suit.
  const half = Math.ceil(ranks / 2);
  const folded = (/** @type {number} */ place) => ({
    "--row": 1 + ((place % ranks) % half),
    "--column": 1 + Math.floor(place / ranks) + (place % ranks < half ? 0 : 4),
  });
  const hint = next ? html`Tap the cards of <b>${next.where}</b>` : "To change a card, choose its field first.";
  return html`<section class=${classes("felt picker", next && "needed")} aria-label="The deck">
    <p class=${classes("fine", refusal && "warning")} aria-live="polite">${refusal || hint}</p>
    <div class=${classes(ranks > KEYS_ACROSS && "folded")} style=${{ "--ranks": ranks }}>
      ${deck.map(
        (card, place) => html`<button style=${folded(place)} aria-pressed=${used.includes(card)}
          onClick=${() => onTap(card)}>
          ${h(Chip, { card, class: classes(used.includes(card) && "gone") })}
        </button>`,
      )}
    </div>
  </section>`;
}
