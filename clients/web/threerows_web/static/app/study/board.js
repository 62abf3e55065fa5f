// The analysis board: any position, its moves ranked. The address holds all of it.
import { useGameChoice } from "../games/choice.js";
import { useAnswer, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Choice, CopyButton } from "../parts/controls.js";
import { HouseRules, useGames } from "../parts/house-rules.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { asText } from "../scorer/entries.js";
import { CardField, Picker } from "../scorer/fields.js";
import { classes, h, html, typed, useEffect, useRef, useState } from "../ui.js";
import { capitalised, counted } from "../words.js";
import { PositionFelt } from "./felt.js";
import { Newcomer } from "./newcomer.js";
import { HAND, STUDIES, addressOf, analyse, drawn, keyOf, readPosition } from "./position.js";
import { Ranking } from "./ranking.js";

/** @import { GameInfo } from "../../sdk/types.js" */
/** @import { Listing } from "../games/index.js" */
/** @import { Entry } from "../scorer/entries.js" */
/** @import { Position } from "./position.js" */

export function AnalysisPage() {
  useTitle("Analysis board");
  const [game, gameChoice] = useGameChoice();
  const { latest: games, problem } = useGames();
  const info = games?.find(({ id }) => id === game.id);
  return html`<div class="page study">
    <div class="cluster spread">
      <div><h1>Analysis board</h1><p class="quiet">Enter any position, or <a href="/practice">practise Fantasyland</a>.</p></div>
      ${gameChoice}
    </div>
    ${problemNote(problem)}${info && h(Board, { key: game.id, game, info })}
  </div>`;
}

/** @param {{game: Listing, info: GameInfo}} props */
function Board({ game, info }) {
  const study = STUDIES[game.id];
  const [query, change] = useQuery();
  const [chosen, choose] = useState(/** @type {{id?: string | null, typing?: boolean}} */ ({}));
  const { position, entries, problem } = readPosition(game, info, query, chosen.typing ? chosen.id : null);
  const { seats, seat, rules, atOnce } = position;
  const hasRoom = (/** @type {Entry} */ { cards, size }) => cards.length < size;
  const needed = entries.filter(({ id }) => id === HAND || id === "board").findLast(hasRoom);
  const active = entries.find(({ id }) => id === chosen.id) ?? needed;
  const write = (/** @type {string} */ id, /** @type {string} */ text) => change({ [keyOf(game, id)]: text || null });

  const sheet = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    // On a phone the deck rises over the page, and must not hide the field that it fills.
    if (chosen.id && !chosen.typing) sheet.current?.querySelector(".zone.active")?.scrollIntoView({ block: "nearest" });
  }, [chosen.id]);

  /** A card goes to the chosen field from wherever it is, and leaves that field at a second tap. */
  const onTap = (/** @type {string} */ card) => {
    const holder = entries.find(({ cards }) => cards.includes(card));
    if (!active || (holder !== active && !hasRoom(active))) return;
    if (holder) write(holder.id, asText(holder.cards.filter((other) => other !== card)));
    if (holder === active) return;
    write(active.id, asText([...active.cards, card]));
    if (active.cards.length + 1 === active.size) choose({});
  };
  const deal = () => {
    const short = entries.filter((entry) => [HAND, "board"].includes(entry.id) && hasRoom(entry));
    const cards = drawn(
      position,
      short.reduce((sum, { cards, size }) => sum + size - cards.length, 0),
    );
    for (const { id, cards: held, size } of short) write(id, asText([...held, ...cards.splice(0, size - held.length)]));
    choose({});
  };

  const sizes = study.fantasylands?.(rules) ?? [];
  /** @param {number} each */
  const heading = (each) => html`<div class="cluster spread">
    <label class="cluster">
      <input type="radio" name="to-play" aria-label="${game.seatName(each)} is to play" checked=${each === seat}
        onChange=${() => write("seat", String(each))} />
      <b>${game.seatName(each)}</b>${each === seat && html`<span class="fine">to play</span>`}
    </label>
    ${
      sizes.length > 0 &&
      html`<select aria-label="Fantasyland of ${game.seatName(each)}" value=${atOnce[each]}
          onChange=${(/** @type {Event} */ event) => write(`${each}.fantasyland`, typed(event))}>
        <option value="0">Face up</option>${sizes.map((size) => html`<option value=${size}>Fantasyland ${size}</option>`)}
      </select>`
    }
  </div>`;
  const field =
    active &&
    h(CardField, {
      entry: { ...active, label: "Type", problem: "" },
      next: false,
      tapping: false,
      fouled: false,
      onInput: (text) => write(active.id, text),
      onFocus: (typing) => choose({ id: active.id, typing }),
    });
  /** @type {[number, string][]} */
  const counts = info.seats.map((count) => [count, `${count} players`]);
  const onChange = (/** @type {number} */ count) => write("seats", String(count));
  const isFull = active && !hasRoom(active);

  return html`<div class=${classes("study-sheet", chosen.id && "choosing")} ref=${sheet}>
    <div class="stack">
      ${h(PositionFelt, { position, heading, able: () => true, active: active?.id ?? null, onPress: (id) => choose({ id: id === active?.id ? null : id }) })}
      <div class="cluster">
        ${needed && html`<button class="button primary slim" onClick=${deal}>Deal</button>`}
        ${h(CopyButton, { label: "Copy link", text: location.href, class: "slim" })}
        <a class="button slim" href=${addressOf("/analyse", { ...position, seat: 0, cards: {}, atOnce: [] })}>Clear</a>
        ${chosen.id && html`<button class="button slim" onClick=${() => choose({})}>Done</button>`}
      </div>
      ${field}
      ${active && h(Picker, { deck: game.deck, entries, next: active, refusal: isFull ? `${capitalised(active.where)} is full. Tap a card to take it out.` : "", onTap })}
    </div>
    <div class="stack">
      <section class="panel stack" aria-label="Moves">
        <h2>Moves</h2>
        ${problemNote(problem) ?? (needed ? html`<p class="quiet">${toGo(needed)}</p>` : h(Moves, { position }))}
      </section>
      ${counts.length > 1 && h(Choice, { label: "Players", options: counts, value: seats, onChange })}
      <details class="panel">
        <summary>House rules</summary>${h(HouseRules, { game: info, seats, query, onChange: change })}
      </details>
    </div>
  </div>`;
}

/** @param {Entry} entry */
const toGo = ({ size, cards, where }) =>
  `Tap in ${counted(size - cards.length, "card")} for ${where}, or deal. Press a row to put cards in it.`;

/** @param {{position: Position}} props */
function Moves({ position }) {
  const study = STUDIES[position.game.id];
  const { player } = useIdentity();
  const { set } = study.turn(position);
  const rows = study.rows(position).map((id) => position.cards[id]);
  const own = study.whole(position) && rows.flat().length === set ? study.move(rows) : undefined;
  const over = !set;
  const { value: moves, problem } = useAnswer(
    player && !over ? (client, signal) => analyse(client, position, own ? [own] : [], signal) : null,
    [addressOf("", position)],
    { delay: 200 },
  );
  if (over) {
    const scorer = `${addressOf("/scorer", position)}&seats=${position.seats}`;
    return html`<p>These rows are full. <a href=${scorer}>Score the hand</a>, or choose who is to play.</p>`;
  }
  if (!player) return h(Newcomer, { label: "Analyse" });
  if (!moves) return problemNote(problem) ?? html`<p class="empty" role="status">Working it out…</p>`;
  const blank = Object.fromEntries(study.rows(position).map((id) => [id, []]));
  const unset = {
    ...position,
    cards: { ...position.cards, ...blank, [HAND]: [...position.cards[HAND], ...rows.flat()] },
  };
  return html`${h(Ranking, { key: addressOf("", position), position, moves, own, first: 8 })}
    ${study.whole(position) && html`<a href=${addressOf("/practice", unset)}>Set this hand yourself</a>`}`;
}
