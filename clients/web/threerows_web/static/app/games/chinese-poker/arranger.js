// Arranging your thirteen cards, by pointer, touch or keyboard.
import { Card } from "../../cards/card.js";
import { drag, useGlide } from "../../cards/motion.js";
import { byRank, bySuit, tidied } from "../../cards/names.js";
import { useAction } from "../../hooks.js";
import { ask } from "../../identity.js";
import { Confirm } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { prompt } from "../../table/outcome.js";
import { sendingNote } from "../../table/sending.js";
import { classes, h, html, useState } from "../../ui.js";
import { capitalised } from "../../words.js";
import { sorted } from "./draft.js";
import { ROWS, inRows } from "./rows.js";

/** @import { ChinesePokerOptions } from "../../../sdk/types.js" */
/** @import { useDraft } from "./draft.js" */
/** @import { Scene } from "./felt.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** @param {{scene: Scene, draft: ReturnType<typeof useDraft>, plate: unknown}} props */
export function Arranger({ scene, draft, plate }) {
  const { connection, view, legal } = scene;
  const { cards, ranks, foul, unsure, set, send } = draft;
  const options = /** @type {ChinesePokerOptions} */ (view.options);
  const locked = Boolean(draft.sending);
  const [picked, setPicked] = useState(/** @type {number | null} */ (null));
  const [advice, setAdvice] = useState("");
  const area = useGlide();
  const { run, busy, problem, forget } = useAction();

  const arrange = (/** @type {string[]} */ cards) => {
    if (locked) return;
    draft.arrange(cards);
    setPicked(null);
    forget();
  };
  const swap = (/** @type {number} */ a, /** @type {number} */ b) => arrange(cards.with(a, cards[b]).with(b, cards[a]));
  const tap = (/** @type {number} */ place) => (picked === null ? setPicked(place) : swap(picked, place));
  const suggest = () =>
    run(async () => {
      const move = await ask((client) => client.hint(view.table));
      if (move.type === "arrange") arrange(ROWS.flatMap((row) => tidied(move[row])));
      setAdvice(move.type === "arrange" ? "" : `The computer would ${move.type} this hand.`);
    });

  const places = inRows(cards.map((_, place) => place));
  /** @param {KeyboardEvent} event @param {number} row @param {number} column */
  const onKey = (event, row, column) => {
    if (event.key === "Escape") setPicked(null);
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    const inRow = places[row + down] ?? places[row];
    const place = inRow[Math.max(0, Math.min(inRow.length - 1, column + across))];
    /** @type {HTMLElement | null | undefined} */ (area.current?.querySelector(`[data-drop="${place}"]`))?.focus();
  };

  const penalised = options.fouls === "penalize";
  const blocked = busy || unsure || foul !== null;
  const setButton =
    penalised && foul !== null && !unsure
      ? h(Confirm, { label: "Set anyway", question: "Yes, foul", onConfirm: set })
      : html`<button class="button primary" aria-disabled=${blocked} onClick=${blocked ? undefined : set}>
        Set hand
      </button>`;
  const others = legal.map((move) => {
    if (move.type === "declare")
      return html`<button class="button" onClick=${() => send(move)}>Declare a natural</button>`;
    const question = `Yes, pay ${options.surrender} each`;
    return move.type === "surrender" && h(Confirm, { label: "Surrender", question, onConfirm: () => send(move) });
  });
  const warning =
    foul !== null &&
    `Foul: the ${ROWS[foul + 1]} must beat the ${ROWS[foul]}${penalised ? ", or you lose every row" : ""}.`;
  const onTime = view.deadline && scene.connection.live && draft.touched && foul === null;
  const help = html`${onTime ? "Stay on this page, and they are set if time runs out." : "Drag or tap two cards to swap them."}
    <span role="status" class="warning">${[advice, warning].filter(Boolean).join(" ")}</span>`;

  /** @param {number} place @param {number} row @param {number} column */
  const grip = (place, row, column) => html`<button class="grip" data-drop=${place} aria-pressed=${picked === place}
      aria-disabled=${locked} data-first-focus=${place === 0 || undefined}
      onClick=${() => locked || tap(place)} onKeyDown=${(/** @type {KeyboardEvent} */ event) => onKey(event, row, column)}
      onPointerDown=${(/** @type {PointerEvent} */ press) => locked || drag(press, (to) => swap(place, Number(to)))}>
    ${h(Card, { key: cards[place], card: cards[place], moves: true })}
  </button>`;
  /** @param {string} name @param {number} row */
  const line = (name, row) => html`
    <div class=${classes("line", foul === row && "foul")} role="group" aria-label=${capitalised(name)}>
      <p aria-live="polite" aria-atomic="true"><span>${capitalised(name)}</span> <b>${ranks?.[row].label}</b></p>
      <div class="fan">${places[row].map((place, column) => grip(place, row, column))}</div>
    </div>`;

  /** @param {unknown} label @param {() => void} action */
  const tool = (label, action) =>
    html`<button class="button slim" aria-disabled=${locked || busy} onClick=${() => locked || action()}>
      ${label}
    </button>`;

  return html`
    <div class=${classes("arranger", locked && "locked")} ref=${area}>${ROWS.map(line)}</div>
    <div class="own-place">
      ${plate}
      <div class="cluster">
        ${tool("Sort by rank", () => arrange(sorted(cards, byRank)))}
        ${tool("Sort by suit", () => arrange(sorted(cards, bySuit)))}
        ${!view.rated && !view.tournament && tool([icon("spark"), "Arrange for me"], suggest)}
      </div>
    </div>
    ${
      locked
        ? prompt("Setting your hand…", sendingNote(connection))
        : prompt("Arrange your cards", help, [others, setButton], problem || draft.problem)
    }`;
}
