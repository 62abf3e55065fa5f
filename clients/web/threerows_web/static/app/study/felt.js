// A position's cards. Each row is a button that a card can be put in.
import { Card } from "../cards/card.js";
import { classes, h, html, range } from "../ui.js";
import { HAND, STUDIES, fieldsOf } from "./position.js";

/** @import { Position } from "./position.js" */

/**
 * @param {object} props
 * @param {Position} props.position
 * @param {(seat: number) => unknown} props.heading
 * @param {(id: string) => boolean} props.able Whether a field can be pressed.
 * @param {(id: string) => void} props.onPress
 * @param {string | null} [props.active]
 * @param {readonly string[]} [props.marked] Cards to point out.
 * @param {unknown} [props.hand] In place of the hand's own field.
 */
export function PositionFelt({ position, heading, able, onPress, active, marked, hand }) {
  const fields = fieldsOf(position);
  const zone = (/** @type {string} */ id) => {
    const { label, where, size } = fields.find((field) => field.id === id) ?? fields[0];
    const cards = position.cards[id] ?? [];
    return html`<button key=${id} class=${classes("zone", id.replace(/^(\d\.)?/, "of-"), active === id && "active")}
        disabled=${!able(id)} aria-pressed=${active === undefined ? undefined : active === id} onClick=${() => onPress(id)}>
      <span class="unseen-text">${where}: </span><span class="fine" aria-hidden="true">${label}</span>
      <span class="fan">
        ${cards.slice(0, 17).map((card) => h(Card, { card, class: classes(marked?.includes(card) && "marked") }))}
        ${range(Math.max(0, size - cards.length)).map(() => html`<span class="vacancy" />`)}
      </span>
    </button>`;
  };
  const holds = fields[0].size > 0 || position.cards[HAND]?.length > 0;
  return html`<section class="felt position" aria-label="The position">
    ${STUDIES[position.game.id].layout(position, zone, heading)}${hand ?? (holds && zone(HAND))}
  </section>`;
}
