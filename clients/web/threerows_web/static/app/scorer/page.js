// Settles hands played with real cards. The address and this browser hold everything, and the server nothing.
import { ThreeRowsError } from "../../sdk/threerows.js";
import { scorer as chinesePoker } from "../games/chinese-poker/scorer.js";
import { useGameChoice } from "../games/choice.js";
import { scorer as eastWest } from "../games/east-west/scorer.js";
import { scorer as openFace } from "../games/open-face/scorer.js";
import { useAnswer, useTimeout, useTitle } from "../hooks.js";
import { Choice, CopyButton } from "../parts/controls.js";
import { HouseRules, ruleKey, useGames } from "../parts/house-rules.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { h, html, range, typed, useEffect, useLayoutEffect, useRef, useState } from "../ui.js";
import { counted } from "../words.js";
import { MOST_HANDS, RunningTotal, debtList, writeHands } from "./answer.js";
import { nextWithRoom, tapped } from "./entries.js";
import { adopt, keep, resume } from "./evening.js";
import { CardField, Picker } from "./fields.js";
import { keysOf, readSheet } from "./sheet.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { GameInfo, Position } from "../../sdk/types.js" */
/** @import { Listing } from "../games/index.js" */
/** @import { Rules } from "../parts/house-rules.js" */
/** @import { Changes } from "../router.js" */
/** @import { Active, Field } from "./entries.js" */

/** @typedef {{seat: number, fields: string[], text: string}} Foul */

/**
 * @typedef {object} Scorer What the scorer needs of a game.
 * @property {Field[]} shared The fields that belong to no seat.
 * @property {(seat: number, stance: string) => Field[]} fields
 * @property {(rules: Rules) => string[]} stances What a seat may have done with its cards; the usual thing first.
 * @property {(result: any, seat: number, rules: Rules) => string | null} [nextStance] What it earned for the next hand.
 * @property {(cardsIn: (id: string) => string[], stances: string[]) => Position} position
 * @property {(client: Client, position: any, rules: Rules) => Promise<Foul[]>} [fouls] Where a refused foul lies.
 * @property {{name: string, value: string, label: string}} [foulRule] The house rule under which a foul is scored.
 * @property {(result: any) => {seats: number[], points: number}[]} debts `points` are the first seat's.
 * @property {(props: {position: any, result: any, names: string[]}) => any} Showdown
 */

/** @typedef {Listing & {scorer: Scorer}} Game */

/** @type {Record<Listing["id"], Scorer>} */
const SCORERS = { "east-west": eastWest, "chinese-poker": chinesePoker, pineapple: openFace, "open-face": openFace };

export function ScorerPage() {
  useTitle("Scorer");
  useState(resume);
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
    ${problemNote(problem)}${info && h(Sheet, { key: game.id, game: { ...game, scorer: SCORERS[game.id] }, info })}
  </div>`;
}

/**
 * @param {Client} client @param {Game} game @param {Position} position @param {Rules} rules
 * @returns {Promise<{result?: any, fouls?: Foul[]}>}
 */
async function settle(client, { id, scorer }, position, rules) {
  try {
    return { result: await client.score(id, position, rules) };
  } catch (error) {
    const isFoul = error instanceof ThreeRowsError && error.code === "foul";
    const fouls = isFoul && (await scorer.fouls?.(client, position, rules));
    if (fouls && fouls.length) return { fouls };
    throw error;
  }
}

/** @param {{game: Game, info: GameInfo}} props */
function Sheet({ game, info }) {
  const { scorer } = game;
  const keys = keysOf(game);
  const [query, change] = useQuery();
  const [active, setActive] = useState(/** @type {Active} */ ({ id: null }));
  const [refusal, setRefusal] = useState("");
  const [cleared, setCleared] = useState(/** @type {Changes | null} */ (null));
  const answer = useRef(/** @type {HTMLElement | null} */ (null));

  const totals = useRef(/** @type {HTMLElement | null} */ (null));
  const [added, setAdded] = useState(0);
  useLayoutEffect(keep, [query]);
  // A moment later, since the deck comes back above it on a phone.
  useTimeout(added ? () => totals.current?.scrollIntoView({ block: "end" }) : null, 100, added);

  const sheet = readSheet(game, info, query, active.typing ? active.id : null);
  const { seats, rules, ruleProblem, hands, names, entries, position } = sheet;
  const next = nextWithRoom(entries, active.id);
  const complete = !next && !ruleProblem && entries.every(({ problem }) => !problem);
  const { value, problem } = useAnswer(complete ? (client) => settle(client, game, position, rules) : null, [
    position,
    rules,
  ]);
  const { result, fouls = [] } = value ?? {};
  const answered = Boolean(value ?? problem);
  const showAnswer = () => answer.current?.scrollIntoView({ block: "nearest" });
  useEffect(() => void (answered && active.tapped && showAnswer()), [answered]);

  const write = (/** @type {string} */ id, /** @type {string} */ text) => {
    change({ [keys.cards(id)]: text || null });
    setCleared(null);
    setAdded(0);
  };
  const onTap = (/** @type {string} */ card) => {
    const outcome = tapped(entries, active, card);
    setRefusal("refusal" in outcome ? outcome.refusal : "");
    if ("refusal" in outcome) return;
    write(outcome.id, outcome.text);
    setActive({ id: outcome.id, tapped: card });
  };
  const current = result && sheet.everyone.map((_, column) => result.points[sheet.columnOf.indexOf(column)]);
  /** Take the hand off the sheet, in a way that can be undone. @param {Changes} more */
  const clear = (more = {}) => {
    const stances = range(seats).map(keys.stance);
    const hand = [...query.keys()].filter((key) => key.startsWith(keys.hand) && !stances.includes(key));
    if (!hand.length) return;
    const changes = { ...Object.fromEntries(hand.map((key) => [key, null])), ...more };
    setCleared(Object.fromEntries(Object.keys(changes).map((key) => [key, query.get(key)])));
    change(changes);
    setActive({ id: null });
    setRefusal("");
  };
  const add = () => {
    const stances = range(seats).map((seat) => [keys.stance(seat), scorer.nextStance?.(result, seat, rules) ?? null]);
    const total = { [keys.total]: writeHands([...hands, current]), [keys.columns]: sheet.everyone.join("\n") };
    adopt();
    clear({ ...Object.fromEntries(stances), ...total });
    setAdded(hands.length + 1);
  };
  const undo = () => {
    change(cleared ?? {});
    setCleared(null);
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
          tapping: Boolean(active.tapped),
          fouled: fouls.some(({ fields }) => fields.includes(id)),
          onInput: (text) => write(id, text),
          onFocus: (typing) => {
            setActive({ id, typing });
            if (typing) setRefusal("");
          },
        });
      });
  const seatPanel = (/** @type {number} */ seat) => {
    /** @type {[string, string][]} */
    const options = sheet.offered.map((stance) => [stance, stance]);
    const stance = h(Choice, {
      label: `What ${names[seat]} did`,
      options,
      value: sheet.stances[seat],
      onChange: (stance) => change({ [keys.stance(seat)]: stance }),
    });
    return html`<div class="panel stack">
      <input class="player-name" aria-label="Name of ${game.seatName(seat)}" placeholder=${game.seatName(seat)}
        maxlength="40" value=${query.get(keys.name(seat)) ?? ""}
        onInput=${(/** @type {Event} */ event) => change({ [keys.name(seat)]: typed(event) || null })} />
      ${options.length > 1 && stance}
      ${fieldsFor(sheet.own[seat])}
    </div>`;
  };

  /** @type {[number, string][]} */
  const sizes = info.seats.map((count) => [count, `${count} players`]);
  const players = h(Choice, { label: "Players", options: sizes, value: seats, onChange: (seats) => change({ seats }) });
  const missing = entries.reduce((sum, { cards, size }) => sum + Math.max(0, size - cards.length), 0);
  const { foulRule } = scorer;
  const penalize =
    foulRule &&
    html`<button class="button" onClick=${() => change({ [ruleKey(game.id, foulRule.name)]: foulRule.value })}>
      ${foulRule.label}
    </button>`;
  const total = h(RunningTotal, {
    hands,
    current,
    names: sheet.everyone,
    onChange: (hands) => {
      change({ [keys.total]: writeHands(hands) });
      setCleared(null);
    },
  });
  const nextHand =
    hands.length < MOST_HANDS
      ? html`<button class="button primary" onClick=${add}>Add to the total</button>`
      : html`<p class="fine">The total holds ${MOST_HANDS} hands at most.</p>`;

  return html`
    <div class="sheet">
      <div class="stack">
        <details class="panel">
          <summary>House rules</summary>
          ${h(HouseRules, { game: info, seats, query, onChange: change })}
        </details>
        <div class="cluster spread">
          ${sizes.length > 1 && players}
          <button class="button slim" onClick=${cleared ? undo : () => clear()}>${cleared ? "Undo" : "Clear"}</button>
        </div>
        ${sheet.shared.length > 0 && html`<div class="panel">${fieldsFor(sheet.shared)}</div>`}
        <div class="seat-fields">${range(seats).map(seatPanel)}</div>
      </div>
      <div class="stack beside">
        ${h(Picker, { deck: game.deck, entries, next, refusal, onTap })}
        ${answered && html`<button class="button primary cue" onClick=${showAnswer}>See the result ↓</button>`}
        <section class="panel stack answer" aria-label="Who owes whom" aria-live="polite" ref=${answer}>
          <h2>Who owes whom</h2>
          ${problemNote(ruleProblem ?? problem?.replace(/^Seat (\d)/, (_, seat) => names[seat - 1]))}
          ${fouls.map(({ seat, text }) => problemNote(`${names[seat]} has a foul: ${text}.`))}
          ${fouls.length > 0 && html`<p class="fine">Mend the marked rows, or change the house rule.</p>${penalize}`}
          ${
            !complete &&
            html`<p class="quiet">${missing ? `${counted(missing, "card")} to go.` : "Mend the marked fields."}</p>`
          }
          ${
            result &&
            html`${debtList(scorer.debts(result), names)}
              <div class="cluster">${nextHand}${h(CopyButton, { label: "Copy link", text: location.href })}</div>`
          }
        </section>
        ${
          hands.length > 0 &&
          html`<div class="stack totals" ref=${totals}>
            ${total}
            ${added === hands.length && html`<p class="cluster spread" role="status">Hand ${added} is in the total.<button class="button slim" onClick=${() => scrollTo(0, 0)}>Next hand</button></p>`}
          </div>`
        }
      </div>
    </div>
    ${result && html`<div class="stage">${h(scorer.Showdown, { position, result, names })}</div>`}`;
}
