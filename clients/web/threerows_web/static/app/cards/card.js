// A card has two faces, and its width picks one in CSS: pips and figures when large, one big index when small.
import { classes, h, html } from "../ui.js";
import { rankMark, spoken, written } from "./names.js";

// A face is 100 by 140. Suits are centred on the origin and 100 across.
const SUIT_PATHS = {
  s: "M0-49C10-32 44-12 44 11C44 25 34 33 23 33C15 33 8 29 4 22C5 35 9 43 16 48H-16C-9 43-5 35-4 22C-8 29-15 33-23 33C-34 33-44 25-44 11C-44-12-10-32 0-49Z",
  h: "M0 47C-9 32-46 7-46-19C-46-35-35-45-22-45C-11-45-3-38 0-28C3-38 11-45 22-45C35-45 46-35 46-19C46 7 9 32 0 47Z",
  d: "M0-50Q18-22 40 0Q18 22 0 50Q-18 22-40 0Q-18-22 0-50Z",
  c: "M-13-8A22 22 0 1 1 13-8A22 22 0 1 1 4 19C5 34 9 43 16 48H-16C-9 43-5 34-4 19A22 22 0 1 1-13-8Z",
};

const GOLD = "#dba93c";
const SKIN = "#fbe6c8";
const INK = "#2a2c35";

const face = html`
  <ellipse cx="50" cy="40" rx="8.5" ry="10" fill=${SKIN} />
  <path d="M46.5 39v1M53.5 39v1" stroke=${INK} stroke-width="1.7" stroke-linecap="round" />`;
const robe = html`
  <path d="M27 70.2V65Q28 54 43 51H57Q72 54 73 65V70.2Z" fill="currentColor" />
  <path d="M36 54L50 70L64 54L57 51L50 60L43 51Z" fill=${GOLD} />
  <path d="M44 47H56V52L50 60L44 52Z" fill=${SKIN} />`;

/** The upper half of each court card; the lower is the same, turned round. */
const COURTS = {
  K: html`
    <path d="M39 31H61L63 48Q59 51 56 48H44Q41 51 37 48Z" fill="#b9b4ab" />${robe}${face}
    <path d="M41.5 42Q45 45 50 43Q55 45 58.5 42Q59 53 50 59Q41 53 41.5 42Z" fill="#d9d4ca" />
    <path d="M47.5 47h5" stroke=${INK} stroke-linecap="round" />
    <path d="M39 33L36 18L44 25L50 15L56 25L64 18L61 33Z" fill=${GOLD} />
    <circle cx="50" cy="28" r="2" fill="currentColor" />`,
  Q: html`
    <path d="M50 26C37 26 38 40 34 55H66C62 40 63 26 50 26Z" fill="#7a4630" />${robe}${face}
    <path d="M41 39Q41 28 50 28Q59 28 59 39Q53 36 50 32Q47 36 41 39Z" fill="#7a4630" />
    <path d="M47.5 45Q50 47.5 52.5 45Z" fill="#c4302b" stroke="#c4302b" stroke-width=".6" />
    <path d="M41 31L38 21L45 25L50 18L55 25L62 21L59 31Q50 27 41 31Z" fill=${GOLD} />
    <path d="M38 20v0M50 17v0M62 20v0" stroke="currentColor" stroke-width="3.6" stroke-linecap="round" />`,
  J: html`
    <path d="M39 31H61L62 46Q58 49 55 46H45Q42 49 38 46Z" fill="#b9802f" />${robe}${face}
    <path d="M47.5 45Q50 46.5 52.5 45" fill="none" stroke=${INK} stroke-linecap="round" />
    <path d="M54 26Q56 15 69 15Q67 26 54 28Z" fill=${GOLD} />
    <path d="M39 34Q31 27 42 23Q54 19 62 27Q64 30 61 34Z" fill="currentColor" />
    <path d="M39 33.5H61" stroke=${GOLD} stroke-width="2.5" />`,
};

/** The drawings that all cards share. A page needs it once. */
export function CardArt() {
  return html`<svg class="card-art" aria-hidden="true"><defs>
    ${Object.entries(SUIT_PATHS).map(([suit, d]) => html`<path id="suit-${suit}" d=${d} />`)}
    ${Object.entries(COURTS).map(([rank, figure]) => html`<g id="court-${rank}">${figure}</g>`)}
  </defs></svg>`;
}

/** @param {number[]} heights */
const sides = (...heights) =>
  heights.flatMap((y) => [
    [36.5, y],
    [63.5, y],
  ]);
/** @param {number[]} heights */
const centre = (...heights) => heights.map((y) => [50, y]);

/** Where each number card has its pips. @type {Record<string, number[][]>} */
const PIPS = {
  2: centre(34, 106),
  3: centre(34, 70, 106),
  4: sides(34, 106),
  5: [...sides(34, 106), ...centre(70)],
  6: sides(34, 70, 106),
  7: [...sides(34, 70, 106), ...centre(52)],
  8: [...sides(34, 70, 106), ...centre(52, 88)],
  9: [...sides(31, 57, 83, 109), ...centre(70)],
  T: [...sides(31, 57, 83, 109), ...centre(44, 96)],
};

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
