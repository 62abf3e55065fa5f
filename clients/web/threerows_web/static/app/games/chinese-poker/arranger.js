// Arranging your thirteen cards. The draft is one list, front to back; the server names each row as it changes.
import { Card } from "../../cards/card.js";
import { drag, useGlide } from "../../cards/motion.js";
import { byRank, bySuit, tidied } from "../../cards/names.js";
import { useAction, useAnswer } from "../../hooks.js";
import { ask } from "../../identity.js";
import { Confirm } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { useTableNotes } from "../../store.js";
import { prompt } from "../../table/outcome.js";
import { classes, h, html, useState } from "../../ui.js";
import { capitalised } from "../../words.js";
import { ROWS, inRows } from "./rows.js";

/** @import { ChinesePokerOptions, Move, Rank } from "../../../sdk/types.js" */
/** @import { Order } from "../../cards/names.js" */
/** @import { Scene } from "./felt.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** Fills the back first, so that the highest cards land there. @param {readonly string[]} cards @param {Order} order */
function sorted(cards, order) {
  const line = [...cards].sort(order);
  return [...line.slice(10), ...line.slice(5, 10), ...line.slice(0, 5)];
}

/**
 * The row that outranks the one behind it, if any. Only a warning: the server decides.
 * @param {Rank[]} ranks
 * @param {ChinesePokerOptions} options
 */
function foulingRow([front, middle, back], options) {
  if (middle.strength > back.strength || (middle.strength === back.strength && !options.equal_rows)) return 1;
  return front.strength >= middle.strength ? 0 : null;
}

/** @param {{scene: Scene, dealt: string[], plate: unknown}} props */
export function Arranger({ scene, dealt, plate }) {
  const { connection, view, legal, hand } = scene;
  const options = /** @type {ChinesePokerOptions} */ (view.options);
  const [{ draft }, note] = useTableNotes(view.table);
  const cards = draft && dealt.every((card) => draft.includes(card)) ? draft : sorted(dealt, byRank);
  const rows = inRows(cards);
  const [picked, setPicked] = useState(/** @type {number | null} */ (null));
  const [advice, setAdvice] = useState("");
  const area = useGlide();
  const { run, busy, problem, forget } = useAction();
  const judged = useAnswer(
    (client) => client.rank(view.game, rows, options),
    rows.map((row) => [...row].sort()),
  );
  const ranks = judged.value ?? judged.latest;
  const foul = ranks ? foulingRow(ranks, options) : null;

  const arrange = (/** @type {string[]} */ draft) => {
    note({ draft });
    setPicked(null);
    forget();
  };
  const swap = (/** @type {number} */ a, /** @type {number} */ b) => arrange(cards.with(a, cards[b]).with(b, cards[a]));
  const tap = (/** @type {number} */ place) => (picked === null ? setPicked(place) : swap(picked, place));
  const send = (/** @type {Move} */ move) => run(() => connection.send(move));
  const set = () => send({ type: "arrange", hand: hand.number, front: rows[0], middle: rows[1], back: rows[2] });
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

  // Rejected fouls cost nothing, so only a table that accepts them has to wait for the verdict.
  const penalised = options.fouls === "penalize";
  const unsure = penalised && !judged.value;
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
  const help = html`Drag or tap two cards to swap them.
    <span role="status" class="warning">${[advice, warning].filter(Boolean).join(" ")}</span>`;

  /** @param {number} place @param {number} row @param {number} column */
  const grip = (place, row, column) => html`<button class="grip" data-drop=${place} aria-pressed=${picked === place}
      onClick=${() => tap(place)} onKeyDown=${(/** @type {KeyboardEvent} */ event) => onKey(event, row, column)}
      onPointerDown=${(/** @type {PointerEvent} */ press) => drag(press, (other) => swap(place, Number(other)))}>
    ${h(Card, { key: cards[place], card: cards[place], moves: true })}
  </button>`;
  /** @param {string} name @param {number} row */
  const line = (name, row) => html`
    <div class=${classes("line", foul === row && "foul")} role="group" aria-label=${capitalised(name)}>
      <p aria-live="polite" aria-atomic="true"><span>${capitalised(name)}</span> <b>${ranks?.[row].label}</b></p>
      <div class="fan">${places[row].map((place, column) => grip(place, row, column))}</div>
    </div>`;

  return html`
    <div class="arranger" ref=${area}>${ROWS.map(line)}</div>
    <div class="own-place">
      ${plate}
      <div class="cluster">
        <button class="button slim" onClick=${() => arrange(sorted(cards, byRank))}>Sort by rank</button>
        <button class="button slim" onClick=${() => arrange(sorted(cards, bySuit))}>Sort by suit</button>
        ${
          !view.rated &&
          html`<button class="button slim" aria-disabled=${busy} onClick=${suggest}>
          ${icon("spark")}Arrange for me
        </button>`
        }
      </div>
    </div>
    ${prompt("Arrange your cards", help, [others, setButton], problem || judged.problem)}`;
}
