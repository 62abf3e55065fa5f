// What has been typed or tapped into the scorer's fields, and what is wrong with it.
import { rankMark, readCards, written } from "../cards/names.js";
import { listed } from "../words.js";

/** @typedef {{id: string, label: string, size: number}} Field */
/** @typedef {Field & {where: string, text: string, cards: string[], twice: string[], problem: string}} Entry */
/** @typedef {{id: string | null, typing?: boolean, tapped?: string}} Active The field last chosen, or tapped into. */

/**
 * @param {(Field & {where: string})[]} fields `where` names a field in a sentence.
 * @param {Record<string, string>} texts
 * @param {string[]} deck
 * @param {string | null} typing The field with the caret, whose last word may be half a card.
 * @returns {Entry[]}
 */
export function readEntries(fields, texts, deck, typing) {
  const read = fields.map((field) => ({ ...field, text: texts[field.id] ?? "", ...readCards(texts[field.id] ?? "") }));
  const placesOf = (/** @type {string} */ card) =>
    read.flatMap((entry) => entry.cards.filter((other) => other === card).map(() => entry));
  return read.map((entry) => {
    const { id, text, cards, size, unreadable } = entry;
    const twice = cards.filter((card) => placesOf(card).length > 1);
    const junk = unreadable.find((word) => id !== typing || !text.endsWith(word));
    const stranger = cards.find((card) => !deck.includes(card));
    let problem = "";
    if (junk) problem = `“${junk.slice(0, 12)}” is not a card. Write rank then suit, like 10h, Th or T♥.`;
    else if (stranger) problem = `${written(stranger)} is not in this game's deck.`;
    else if (twice.length) {
      const elsewhere = new Set(placesOf(twice[0]).flatMap((other) => (other === entry ? [] : [other.where])));
      const where = elsewhere.size ? `: also in ${listed([...elsewhere])}` : " here";
      problem = `${written(twice[0])} is entered twice${where}.`;
    } else if (cards.length > size) problem = `This takes ${size} cards, not ${cards.length}.`;
    return { ...entry, twice, problem };
  });
}

/** @param {string[]} cards */
export const asText = (cards) => cards.map((card) => rankMark(card) + card[1]).join(" ");

/**
 * A tap puts a card in the first field with room, starting at the active one. It takes a card out again only if that
 * is surely meant: it is the last one tapped, or in the field being filled or chosen.
 * @param {Entry[]} entries @param {Active} active @param {string} card
 * @returns {{id: string, text: string} | {refusal: string}}
 */
export function tapped(entries, active, card) {
  const next = nextWithRoom(entries, active.id);
  const holder = entries.find(({ cards }) => cards.includes(card));
  if (!holder) return next ? { id: next.id, text: asText([...next.cards, card]) } : { refusal: "Every field is full." };
  if (holder === next || (holder.id === active.id && (active.tapped ?? card) === card)) {
    return { id: holder.id, text: asText(holder.cards.filter((other) => other !== card)) };
  }
  return { refusal: `${written(card)} is in ${holder.where}. Choose that field to change it.` };
}

/** @param {Entry[]} entries @param {string | null} active */
export function nextWithRoom(entries, active) {
  const start = Math.max(
    0,
    entries.findIndex(({ id }) => id === active),
  );
  return [...entries.slice(start), ...entries].find(({ cards, size }) => cards.length < size);
}
