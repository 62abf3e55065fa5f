// Your own board and hand: setting cards by pointer, touch or keyboard.
import { Card } from "../../cards/card.js";
import { drag, useGlide } from "../../cards/motion.js";
import { byRank, bySuit, spoken, tidied } from "../../cards/names.js";
import { useKeys } from "../../hooks.js";
import { classes, h, html, useLayoutEffect, useRef, useState } from "../../ui.js";
import { capitalised } from "../../words.js";
import { ROWS } from "../chinese-poker/rows.js";
import { emptyPlaces } from "./board.js";
import { captionsOf } from "./captions.js";
import { SIZES } from "./play.js";
import { describe } from "./ranking.js";
import { Discards } from "./seat.js";

/** @import { useDraft } from "./draft.js" */
/** @import { Scene } from "./play.js" */

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * One card of the hand is always picked while there are cards to set, so a tap on a row is enough to place it.
 * @param {{scene: Scene, draft: ReturnType<typeof useDraft>, suited: boolean}} props
 */
export function Setter({ scene, draft, suited }) {
  const { turn, place, fixed, added, rows, placed, missing, doomed } = draft;
  const loose = [...draft.loose].sort(suited ? bySuit : byRank);
  const locked = Boolean(draft.sending);
  const [choice, setChoice] = useState({ turn, card: "", said: "" });
  const { card: chosen, said } = choice.turn === turn ? choice : { card: "", said: "" };
  const picked = locked ? undefined : loose.includes(chosen) ? chosen : missing ? loose[0] : undefined;
  const pick = (/** @type {string} */ card, said = "") => setChoice({ turn, card, said });
  const area = useGlide();

  // A card's button is made anew in its new place, so the keyboard is handed to what comes next.
  const byKeyboard = useRef(false);
  useLayoutEffect(() => {
    if (!byKeyboard.current) return;
    byKeyboard.current = false;
    const within = (/** @type {string} */ selector) => area.current?.closest(".felt")?.querySelector(selector);
    const next = within(".in-hand [aria-pressed=true]") ?? within(".prompt .button") ?? within(".prompt");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  });

  /** @param {string | undefined} card @param {number | null} row @param {string} [onto] */
  function put(card, row, onto) {
    if (!card || locked) return;
    if (!draft.put(card, row, onto)) return pick(card, `Your ${ROWS[row ?? 0]} is full.`);
    if (row === null) return pick(card, `${capitalised(spoken(card))} back in your hand.`);
    const next = card === picked ? loose[loose.indexOf(card) + 1] : picked;
    pick((missing > 1 && next) || "", `${capitalised(spoken(card))} in the ${ROWS[row]}.`);
  }

  /** @param {() => void} action */
  const keyed = (action) => () => {
    byKeyboard.current = true;
    action();
  };
  const focusedDraft = () =>
    document.querySelector(".drafted:focus [data-card]")?.getAttribute("data-card") ?? undefined;
  useKeys({
    ...Object.fromEntries(ROWS.map((_, row) => [row + 1, keyed(() => put(focusedDraft() ?? picked, row))])),
    Backspace: keyed(() => put(focusedDraft() ?? placed.at(-1)?.card, null)),
  });

  /** @param {string} card @param {string} target A row's number or `hand`, and perhaps the card that was hit. */
  function drop(card, target) {
    const [where, onto] = target.split(" ");
    const from = placed.find((each) => each.card === card);
    if (where !== "hand") put(card, Number(where), onto);
    else if (from && onto && !missing) put(onto, from.row, card);
    else put(card, null);
  }

  /** @param {string} card @param {number | "hand"} where @param {object} more */
  const grip = (card, where, more) =>
    html`<button key=${card} data-drop="${where} ${card}" aria-disabled=${locked} ...${more}
        onPointerDown=${(/** @type {PointerEvent} */ press) => locked || drag(press, (target) => drop(card, target))}>
      ${h(Card, { card, moves: true })}
    </button>`;

  /** @param {string} card @param {number} row */
  const drafted = (card, row) =>
    grip(card, row, {
      class: "grip drafted",
      title: "Take back",
      onClick: (/** @type {MouseEvent} */ click) => {
        byKeyboard.current = !click.detail;
        put(card, null);
      },
    });

  /** @param {string} card @param {number} nth */
  const inHand = (card, nth) =>
    grip(card, "hand", {
      class: classes("grip", !missing && card !== picked && "spare"),
      title: missing ? undefined : "To be discarded",
      "aria-pressed": card === picked,
      "data-first-focus": card === picked || undefined,
      onClick: () => pick(card),
      onFocus: (/** @type {FocusEvent} */ { currentTarget }) =>
        currentTarget instanceof Element && currentTarget.matches(":focus-visible") && card !== picked && pick(card),
      onKeyDown: (/** @type {KeyboardEvent} */ press) => {
        if (!(press.key in ARROWS)) return;
        press.preventDefault();
        keyed(() => pick(loose.at((nth + ARROWS[press.key]) % loose.length) ?? card))();
      },
    });

  const captions = captionsOf(scene, { rows, fantasyland: place.fantasyland }, doomed);
  /** @param {string} name @param {number} row */
  const line = (name, row) => {
    const open = Boolean(picked) && fixed[row].length < SIZES[row];
    const onClick = (/** @type {MouseEvent} */ click) => {
      byKeyboard.current = !click.detail;
      put(picked, row);
    };
    return html`<div class=${classes("own-row", open && "open")} role="group" aria-label="Your ${name}" data-drop=${row}>
      <p class="row-name"><kbd class="keys" aria-hidden="true">${row + 1}</kbd> ${name}</p>
      <p class="caption">${captions[row]}</p>
      <div class="fan">
        ${tidied(fixed[row]).map((card) => h(Card, { key: card, card, moves: true }))}
        ${added[row].map((card) => drafted(card, row))}${emptyPlaces(row, rows[row].length)}
      </div>
      <button class="row-target" disabled=${!open} aria-keyshortcuts=${row + 1} onClick=${onClick}
        aria-label="Put ${picked ? spoken(picked) : "a card"} in the ${name}" />
    </div>`;
  };

  const latest = placed.at(-1);
  const grown = latest && said.includes(`in the ${ROWS[latest.row]}`) && describe(latest.row, rows[latest.row]);
  return html`<div class=${classes("setter", locked && "locked", place.fantasyland && "many")} ref=${area}>
    ${ROWS.map(line)}
    <div class="tray" data-drop="hand">
      <div class="in-hand" role="group" aria-label="Your hand" data-pile>${loose.map(inHand)}</div>
      ${h(Discards, { cards: place.discards })}
    </div>
    <p class="unseen-text" role="status">
      ${said}${grown && ` ${grown.name}${grown.royalty ? `, royalty ${grown.royalty}` : ""}.`}
    </p>
  </div>`;
}
