// A card has two faces, and its width picks one in CSS: pips and figures when large, one big index when small.
import { classes, h, html } from "../ui.js";
import { PIPS } from "./art.js";
import { rankMark, spoken, written } from "./names.js";

const TURNED = "rotate(180 50 70)";

/** @param {string} card @param {number} x @param {number} y @param {number} size Negative for upside down. */
const pip = (card, x, y, size) => html`<use href="#suit-${card[1]}" transform="translate(${x} ${y}) scale(${size})" />`;

/** @param {string} card */
function fullFace(card) {
  const rank = card[0];
  const size = "9T".includes(rank) ? 0.175 : 0.2;
  const index = html`<text x="14" y="26" class=${rank === "T" ? "ten" : ""}>
    ${rankMark(card)}
  </text>${pip(card, 14, 39, 0.16)}`;
  const court = html`<use href="#court-${rank}" />`;
  const middle =
    rank === "A"
      ? pip(card, 50, 70, 0.5)
      : (PIPS[rank]?.map(([x, y]) => pip(card, x, y, y > 70 ? -size : size)) ??
        html`<rect class="court" x="26.5" y="11" width="47" height="118" rx="4" />
          ${court}<g transform=${TURNED}>${court}</g>`);
  return html`<g class="full">${middle}${index}<g transform=${TURNED}>${index}</g></g>`;
}

/** @param {string} card */
const smallFace = (card) => html`<g class="small">
  <text x="29" y="46" class=${card[0] === "T" ? "ten" : ""}>${rankMark(card)}</text>
  <g class="near">${pip(card, 28, 71, 0.3)}</g><g class="far">${pip(card, 66, 106, 0.48)}</g>
</g>`;

/**
 * Face down if `card` is null. With `moves`, it glides when its place changes (see motion.js).
 * @param {{card: string | null, moves?: boolean, class?: string, style?: object}} props
 */
export function Card({ card, moves, class: extra, style }) {
  if (!card) return html`<span class=${classes("card face-down", extra)} style=${style} />`;
  return html`<span class=${classes("card", `suit-${card[1]}`, extra)} style=${style} role="img"
      aria-label=${spoken(card)} data-card=${moves ? card : undefined}>
    <svg viewBox="0 0 100 140" aria-hidden="true">${fullFace(card)}${smallFace(card)}</svg>
  </span>`;
}

/** A card within a line of text. @param {{card: string, class?: string}} props */
export function Chip({ card, class: extra }) {
  return html`<span class=${classes("chip", `suit-${card[1]}`, extra)} role="img" aria-label=${spoken(card)}>
    ${written(card)}
  </span>`;
}

/** Cards side by side. @param {{cards: readonly (string | null)[], class?: string}} props */
export function Fan({ cards, class: extra }) {
  return html`<span class=${classes("fan", extra)}>
    ${cards.map((card, place) => h(Card, { card, style: { "--place": place } }))}
  </span>`;
}
