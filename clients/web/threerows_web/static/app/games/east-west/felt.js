// East-West as it lies on a table.
import { Card, Chip, Fan } from "../../cards/card.js";
import { drag, useGlide } from "../../cards/motion.js";
import { SUITS, spoken } from "../../cards/names.js";
import { useKeys } from "../../hooks.js";
import { onlooking } from "../../table/narration.js";
import { prompt } from "../../table/outcome.js";
import { plateIn } from "../../table/plate.js";
import { sendingNote, useSending } from "../../table/sending.js";
import { classes, h, html } from "../../ui.js";
import { counted } from "../../words.js";
import { betterRow } from "./analysis.js";
import { Rows, SIDES } from "./rows.js";

/** @import { EastWestPlay, EastWestResult, PlaceMove } from "../../../sdk/types.js" */
/** @typedef {import("../../table/scene.js").Scene<EastWestPlay, EastWestResult>} Scene */

/** @param {Scene} scene */
function unseenCards({ game, play }) {
  const seen = [...play.board, ...play.rows.flat(2), play.drawn];
  return game.deck.filter((card) => !seen.includes(card));
}

/**
 * The play with a move that is still on its way to the server.
 * @param {EastWestPlay} play
 * @param {number | null} seat
 * @param {PlaceMove} move
 */
function withMove(play, seat, { card, row }) {
  const rows = play.rows.map((side, owner) =>
    side.map((cards, at) => (owner === seat && at === row ? [...cards, card] : cards)),
  );
  return { ...play, rows, drawn: null };
}

/** @param {{scene: Scene, footer: unknown}} props */
export function Felt({ scene, footer }) {
  const { connection, view, step, toAct, result, names, hand } = scene;
  const { send, sending: sent, problem } = useSending(connection);
  const offered = scene.legal.filter((move) => move.type === "place");
  const sending = offered.length && sent?.type === "place" ? sent : null;
  const moves = sending ? [] : offered;
  const play = sending ? withMove(scene.play, view.seat, sending) : scene.play;

  const place = (/** @type {number} */ row) => {
    const move = moves.find((move) => move.row === row);
    if (move) send(move);
  };
  useKeys({ 1: () => place(0), 2: () => place(1), 3: () => place(2) });

  const better = betterRow(scene);
  /**
   * The buttons stay while it is not your turn, so that the keyboard keeps its place.
   * @param {number} seat
   * @param {number} row
   */
  const overlay = (seat, row) => {
    if (better?.seat === seat && better.row === row) return html`<span class="better"><b>Better</b></span>`;
    if (seat !== view.seat || footer) return null;
    const open = moves.some((move) => move.row === row);
    return html`<button key="target" class="target" aria-disabled=${!open} aria-label="Place in row ${row + 1}"
      aria-keyshortcuts=${row + 1} data-drop=${open ? row : undefined} data-first-focus=${open || undefined}
      onClick=${() => place(row)}><b>
        ${row + 1}
      </b></button>`;
  };

  const cut = hand.events.find((event) => event.type === "dealer_cut");
  const showCut = cut && cut.seq <= scene.cursor.seq && play.rows.flat(2).length < 2;
  const player = (/** @type {number} */ seat) => html`
    <div class=${classes("player", seat ? "east" : "west")}>
      ${plateIn(scene, seat, SIDES[seat] + (play.dealer === seat ? " · Dealer" : ""))}
    </div>
    <p class=${classes("cut fine", seat ? "east" : "west")}>
      ${showCut && h(Fan, { cards: cut.cuts.map((cards) => cards[seat]) })}
      ${showCut && (play.dealer === seat ? "Cut lower, so dealt" : "Cut higher")}
    </p>`;

  const left = unseenCards(scene).length;
  const pickUp = (/** @type {PointerEvent} */ press) => drag(press, (row) => place(Number(row)));
  const drawn = (/** @type {number} */ seat) => {
    const card = toAct.includes(seat) ? play.drawn : null;
    const held = card && moves.length > 0;
    return html`<div class=${classes("drawn", held && "grip")} onPointerDown=${held ? pickUp : undefined}
        role=${card ? "group" : undefined} aria-label=${card ? `Drawn by ${SIDES[seat]}` : undefined}>
      ${card && h(Card, { key: card, card, moves: true })}
    </div>`;
  };

  const marked = sending?.card ?? (step.event.type === "card_placed" ? step.event.card : null);
  const turn = () => {
    if (sending) return prompt("Placing…", sendingNote(connection));
    if (!moves.length) return prompt(`${names[toAct[0]]} to play`, onlooking(scene), null, problem);
    const keys = html`<span class="keys">, or press <kbd>1</kbd> <kbd>2</kbd> <kbd>3</kbd></span>`;
    return prompt("Your turn", html`Pick a row for the ${spoken(moves[0].card)}${keys}.`, null, problem);
  };

  return html`<section class="felt east-west" aria-label="The table" ref=${useGlide()}>
    <div class="table-head">
      ${player(0)}
      <div class="draw">
        ${drawn(0)}
        <div class="pile" data-pile role="img" aria-label="Draw pile, ${counted(left, "card")}">
          ${h(Card, { card: null })}<b>${left}</b>
        </div>
        ${drawn(1)}
      </div>
      ${player(1)}
    </div>
    ${h(Rows, { play, result, overlay, marked })}
    ${footer ?? turn()}
  </section>`;
}

/** @param {{scene: Scene}} props */
export function Unseen({ scene }) {
  const unseen = unseenCards(scene);
  const cards = [...SUITS].flatMap((suit) => scene.game.deck.filter((card) => card[1] === suit));
  return html`<section class="panel stack first-on-phone" aria-label="Unseen cards">
    <div class="cluster spread"><h2>Unseen cards</h2><span class="fine">${unseen.length} of ${cards.length}</span></div>
    <div class="unseen">
      ${cards.map((card) => {
        const gone = !unseen.includes(card);
        return html`<span>${h(Chip, { card, class: classes(gone && "gone") })}</span>`;
      })}
    </div>
  </section>`;
}
