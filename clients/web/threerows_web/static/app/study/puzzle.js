// A position to solve. Any move that the engine grades as good is right.
import { Card } from "../cards/card.js";
import { byRank, bySuit } from "../cards/names.js";
import { useAnswer, useKeys } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { gradeWord } from "../parts/grades.js";
import { problemNote } from "../parts/notices.js";
import { h, html, useState } from "../ui.js";
import { counted } from "../words.js";
import { PositionFelt } from "./felt.js";
import { Newcomer } from "./newcomer.js";
import { STUDIES, addressOf, analyse, fieldsOf, heldIn, identity } from "./position.js";
import { Ranking } from "./ranking.js";

/** @import { BareMove } from "../../sdk/types.js" */
/** @import { Position } from "./position.js" */

/**
 * Give it a `key`, to start afresh for another position.
 * @param {{position: Position, names: string[], about?: unknown, next: unknown}} props `next` leads to another puzzle.
 */
export function Puzzle({ position, names, about, next }) {
  const study = STUDIES[position.game.id];
  const { player } = useIdentity();
  const [placed, setPlaced] = useState(/** @type {{card: string, row: number}[]} */ ([]));
  const [chosen, choose] = useState("");
  const [suited, setSuited] = useState(false);
  const [answer, setAnswer] = useState(/** @type {BareMove | null} */ (null));
  const [shown, setShown] = useState(false);

  const [ids, { set }] = [study.rows(position), study.turn(position)];
  const held = heldIn(position).sort(suited ? bySuit : byRank);
  const loose = held.filter((card) => !placed.some((each) => each.card === card));
  const picked = placed.length < set ? (loose.find((card) => card === chosen) ?? loose[0]) : undefined;
  const added = ids.map((_, row) => placed.filter((each) => each.row === row).map(({ card }) => card));
  const rows = ids.map((id, row) => [...(study.whole(position) ? [] : (position.cards[id] ?? [])), ...added[row]]);
  const fits = (/** @type {string} */ id) =>
    Boolean(picked) && rows[ids.indexOf(id)]?.length < (fieldsOf(position).find((field) => field.id === id)?.size ?? 0);

  const arrange = (/** @type {typeof placed} */ placements) => {
    setPlaced(placements);
    setAnswer(null);
  };
  const put = (/** @type {string} */ id) => {
    if (!picked || !fits(id)) return;
    arrange([...placed, { card: picked, row: ids.indexOf(id) }]);
    choose(loose[loose.indexOf(picked) + 1] ?? "");
  };
  const press = (/** @type {string} */ card) => {
    if (!loose.includes(card)) arrange(placed.filter((each) => each.card !== card));
    choose(card);
  };
  useKeys({
    ...Object.fromEntries(ids.map((id, row) => [row + 1, () => put(id)])),
    Backspace: () => arrange(placed.slice(0, -1)),
  });

  const { value: moves, problem } = useAnswer(
    player && (answer || shown) ? (client, signal) => analyse(client, position, answer ? [answer] : [], signal) : null,
    [answer],
  );
  const own = answer && moves?.find(({ move }) => identity(position, move) === identity(position, answer));
  const solved = own?.grade === "good";
  const gap = own && moves ? (moves[0].value - own.value).toFixed(2) : "";

  const hand = html`<div class="held" role="group" aria-label="Your cards" data-repeats>
    ${held.map(
      (
        card,
      ) => html`<button key=${card} class=${loose.includes(card) ? undefined : "laid"} aria-pressed=${card === picked}
        title=${loose.includes(card) ? undefined : "Take back"} onClick=${() => press(card)}>${h(Card, { card })}</button>`,
    )}
  </div>`;
  const drawn = {
    ...position,
    cards: { ...position.cards, ...Object.fromEntries(ids.map((id, row) => [id, rows[row]])) },
  };
  const heading = (/** @type {number} */ seat) =>
    html`<p><b class="name">${names[seat]}</b>${seat === position.seat && html` <span class="fine">to play</span>`}</p>`;
  /** @param {unknown} label @param {() => void} action @param {boolean} able @param {string} [look] */
  const button = (label, action, able, look = "") =>
    html`<button class="button slim ${look}" aria-disabled=${!able} onClick=${() => able && action()}>${label}</button>`;
  /** @type {("surrender" | "declare")[]} */
  const others = [
    ...(position.rules.surrender ? /** @type {const} */ (["surrender"]) : []),
    ...(position.rules.naturals === "classic" ? /** @type {const} */ (["declare"]) : []),
  ];

  let verdict = html`<p class="quiet">
    ${placed.length < set ? `Set ${counted(set - placed.length, "card")}: pick one, then press a row.` : "Check it, or tap a card to take it back."}
  </p>`;
  if (own && solved)
    verdict = html`<p><b class="verdict good">Right.</b> ${Number(gap) ? `The best is only ${gap} better.` : "No move is better."}</p>`;
  else if (own) verdict = html`<p>${gradeWord(own.grade)}. That gives up ${gap} points. Try again.</p>`;
  else if (answer || (shown && !moves)) verdict = html`<p class="quiet">Working it out…</p>`;

  return html`<div class="study-sheet">
    <div class="stack" data-repeats>
      ${h(PositionFelt, { position: drawn, heading, able: fits, onPress: put, marked: added.flat(), hand })}
      <div class="cluster">
        ${button("Check", () => setAnswer(study.move(added)), placed.length === set, solved ? "" : "primary")}
        ${others.map((type) => button(type === "declare" ? "Declare" : "Surrender", () => setAnswer({ type }), true))}
        ${button("Clear", () => arrange([]), placed.length > 0)}
        ${held.length > 5 && button(suited ? "By rank" : "By suit", () => setSuited(!suited), true)}
        ${!solved && !shown && button("Show the answer", () => setShown(true), true)}
      </div>
    </div>
    <section class="panel stack" aria-label="The answer">
      ${about}
      ${!player && (answer || shown) ? h(Newcomer, { label: "Go on" }) : html`<div role="status">${problemNote(problem) ?? verdict}</div>`}
      <div class="cluster">${next}${(solved || shown) && html`<a href=${addressOf("/analyse", position)}>Open in the analysis board</a>`}</div>
      ${moves && (solved || shown) && h(Ranking, { position, moves, own: answer ?? undefined, first: 3 })}
    </section>
  </div>`;
}
