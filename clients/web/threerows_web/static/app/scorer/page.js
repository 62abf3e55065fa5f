// Settles a hand played with real cards. Nothing is stored on the server.
import { useGameChoice } from "../games/choice.js";
import { useAnswer, useTitle } from "../hooks.js";
import { Choice } from "../parts/controls.js";
import { HouseRules, useGames } from "../parts/house-rules.js";
import { problemNote } from "../parts/notices.js";
import { h, html, range, typed, useState } from "../ui.js";
import { counted, isolated } from "../words.js";
import { nextWithRoom, readEntries, tapped } from "./entries.js";
import { CardField, Picker } from "./fields.js";

/** @import { GameInfo, Position } from "../../sdk/types.js" */
/** @import { Game } from "../games/index.js" */
/** @import { Rules } from "../parts/house-rules.js" */
/** @import { Field } from "./entries.js" */

/**
 * @typedef {object} Scorer What the scorer needs of a game.
 * @property {Field[]} shared The fields that belong to no seat.
 * @property {(seat: number, stance: string) => Field[]} fields
 * @property {(rules: Rules) => string[]} stances What a seat may have done with its cards; the usual thing first.
 * @property {(cardsIn: (id: string) => string[], stances: string[]) => Position} position
 * @property {(result: any) => {seats: number[], points: number}[]} debts `points` are the first seat's.
 * @property {(props: {position: any, result: any, names: string[]}) => any} Showdown
 */

export function ScorerPage() {
  useTitle("Scorer");
  const [game, gameChoice] = useGameChoice();
  const { latest: games, problem } = useGames();
  const info = games?.find(({ id }) => id === game.id);
  return html`<div class="page scorer">
    <div class="cluster spread">
      <div>
        <h1>Scorer</h1><p class="quiet">Playing with real cards? Type or tap in the hands to see who owes whom.</p>
      </div>
      ${gameChoice}
    </div>
    ${problemNote(problem)}${info && h(Sheet, { key: game.id, game, info })}
  </div>`;
}

/** @param {{game: Game, info: GameInfo}} props */
function Sheet({ game, info }) {
  const { scorer } = game;
  const [seats, setSeats] = useState(Math.max(...info.seats));
  const [rules, setRules] = useState(/** @type {Rules} */ ({}));
  const [players, setPlayers] = useState(range(seats).map(() => ({ name: "", stance: "" })));
  const [texts, setTexts] = useState(/** @type {Record<string, string>} */ ({}));
  const [active, setActive] = useState({ id: /** @type {string | null} */ (null), typing: false });

  const offered = scorer.stances(rules);
  const names = range(seats).map((seat) => isolated(players[seat].name.trim()) || game.seatName(seat));
  const stances = range(seats).map((seat) =>
    offered.includes(players[seat].stance) ? players[seat].stance : offered[0],
  );
  const shared = scorer.shared.map((field) => ({ ...field, where: `the ${field.label.toLowerCase()}` }));
  const own = names.map((name, seat) =>
    scorer.fields(seat, stances[seat]).map((field) => ({ ...field, where: `${name}'s ${field.label.toLowerCase()}` })),
  );
  const entries = readEntries([...shared, ...own.flat()], texts, game.deck, active.typing ? active.id : null);
  const next = nextWithRoom(entries, active.id);
  const complete = !next && entries.every(({ problem }) => !problem);
  const position = scorer.position((id) => entries.find((entry) => entry.id === id)?.cards ?? [], stances);
  const { value: result, problem } = useAnswer(complete ? (client) => client.score(game.id, position, rules) : null, [
    position,
    rules,
  ]);

  const write = (/** @type {string} */ id, /** @type {string} */ text) =>
    setTexts((texts) => ({ ...texts, [id]: text }));
  const onTap = (/** @type {string} */ card) => {
    const change = tapped(entries, active.id, card);
    if (!change) return;
    write(change.id, change.text);
    setActive({ id: change.id, typing: false });
  };
  const clear = () => {
    setTexts({});
    setActive({ id: null, typing: false });
  };
  const fieldsFor = (/** @type {Field[]} */ fields) =>
    entries
      .filter((entry) => fields.some(({ id }) => id === entry.id))
      .map((entry) => {
        const { id } = entry;
        return h(CardField, {
          key: id,
          entry,
          next: entry === next,
          onInput: (text) => write(id, text),
          onFocus: (typing) => setActive({ id, typing }),
        });
      });
  const seatPanel = (/** @type {number} */ seat) => {
    const change = (/** @type {object} */ changed) => setPlayers(players.with(seat, { ...players[seat], ...changed }));
    /** @type {[string, string][]} */
    const options = offered.map((stance) => [stance, stance]);
    const stance = h(Choice, {
      label: `What ${names[seat]} did`,
      options,
      value: stances[seat],
      onChange: (stance) => change({ stance }),
    });
    return html`<div class="panel stack">
      <input class="player-name" aria-label="Name of ${game.seatName(seat)}" placeholder=${game.seatName(seat)}
        maxlength="40" value=${players[seat].name}
        onInput=${(/** @type {Event} */ event) => change({ name: typed(event) })} />
      ${options.length > 1 && stance}
      ${fieldsFor(own[seat])}
    </div>`;
  };

  /** @type {[number, string][]} */
  const sizes = info.seats.map((count) => [count, `${count} players`]);
  const missing = entries.reduce((sum, { cards, size }) => sum + Math.max(0, size - cards.length), 0);
  return html`
    <div class="sheet">
      <div class="stack">
        <details class="panel">
          <summary>House rules</summary>
          ${h(HouseRules, { game: info, rules, onChange: setRules })}
        </details>
        <div class="cluster spread">
          ${sizes.length > 1 && h(Choice, { label: "Players", options: sizes, value: seats, onChange: setSeats })}
          <button class="button slim" onClick=${clear}>Clear</button>
        </div>
        ${shared.length > 0 && html`<div class="panel">${fieldsFor(shared)}</div>`}
        <div class="seat-fields">${range(seats).map(seatPanel)}</div>
      </div>
      <div class="stack beside">
        ${h(Picker, { deck: game.deck, entries, next, onTap })}
        <section class="panel stack" aria-label="Who owes whom" aria-live="polite">
          <h2>Who owes whom</h2>
          ${problemNote(problem?.replace(/^Seat (\d)/, (_, seat) => names[seat]))}
          ${
            !complete &&
            html`<p class="quiet">
            ${missing ? `${counted(missing, "card")} to go.` : "Mend the marked fields."}
          </p>`
          }
          ${result && debtList(scorer.debts(result), names)}
        </section>
      </div>
    </div>
    ${result && html`<div class="stage">${h(scorer.Showdown, { position, result, names })}</div>`}`;
}

/** @param {{seats: number[], points: number}[]} debts @param {string[]} names */
function debtList(debts, names) {
  const lines = debts
    .filter(({ points }) => points)
    .map(({ seats, points }) => {
      const [winner, loser] = points > 0 ? seats : [...seats].reverse();
      return html`<li>
        <b>${names[loser]}</b> owes ${counted(Math.abs(points), "point")} to <b>${names[winner]}</b>
      </li>`;
    });
  return lines.length ? html`<ul class="debts">${lines}</ul>` : html`<p>Nobody owes anything.</p>`;
}
