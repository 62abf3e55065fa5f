import { useGameChoice } from "../games/choice.js";
import { useAction, useTitle } from "../hooks.js";
import { Choice, NameField, Switch, setting } from "../parts/controls.js";
import { HouseRules, readRules, seatsIn, useGames } from "../parts/house-rules.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { CLOCK_RULE } from "../table/clock.js";
import { openTable } from "../table/opening.js";
import { h, html, typed } from "../ui.js";
import { duration } from "../words.js";

/** @import { GameInfo } from "../../sdk/types.js" */

const CLOCKS = [15, 30, 60, 120, 300, 3600, 86400, 604800];

export function NewTablePage() {
  useTitle("New table");
  const [game, gameChoice] = useGameChoice();
  const { latest: games, problem } = useGames();
  const info = games?.find(({ id }) => id === game.id);
  return html`<div class="page narrow">
    <div class="cluster spread"><h1>New table</h1>${gameChoice}</div>
    ${problemNote(problem)}${info && h(TableForm, { game: info })}
  </div>`;
}

/** @param {{game: GameInfo}} props */
function TableForm({ game }) {
  const [query, change] = useQuery();
  const form = {
    seats: seatsIn(game, query),
    hands: query.get("hands") ?? "1",
    clock: CLOCKS.find((seconds) => seconds === Number(query.get("clock"))) ?? "",
    private: query.get("private") === "true",
  };
  const { run, busy, problem } = useAction();
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const { hands, clock, ...rest } = form;
    const options = readRules(game, query, form.seats).rules;
    run(() => openTable(game.id, { ...rest, options, hands: Number(hands), turn_seconds: Number(clock) || null }));
  };

  /** @type {[number, string][]} */
  const sizes = game.seats.map((count) => [count, String(count)]);
  const seats = h(Choice, {
    label: "Players",
    options: sizes,
    value: form.seats,
    onChange: (seats) => change({ seats }),
  });
  const hands = html`<input type="number" required min="1" max="1000" aria-label="Hands" value=${form.hands}
    onInput=${(/** @type {Event} */ event) => change({ hands: typed(event) })} />`;
  const clock = html`<select aria-label="Clock" value=${form.clock}
      onChange=${(/** @type {Event} */ event) => change({ clock: typed(event) })}>
    <option value="">No clock</option>
    ${CLOCKS.map((seconds) => html`<option value=${seconds}>${duration(seconds)}</option>`)}
  </select>`;
  const privacy = h(Switch, { label: "Private", value: form.private, onChange: (on) => change({ private: on }) });

  return html`<form class="stack roomy" onSubmit=${submit}>
    <section class="panel">
      <h2>The match</h2>
      <div>
        ${sizes.length > 1 && setting("Players", "Friends, strangers or bots.", seats)}
        ${setting("Hands", "The top score after the last hand wins.", hands)}
        ${setting("Clock", `Time for each move. ${CLOCK_RULE}`, clock)}
        ${setting("Private", "Not listed. Only those with the link can join or watch.", privacy)}
      </div>
    </section>
    <section class="panel">
      <div class="cluster spread"><h2>House rules</h2><a href="/rules?game=${game.id}">How to play</a></div>
      ${h(HouseRules, { game, seats: form.seats, query, onChange: change })}
    </section>
    ${h(NameField, {})}${problemNote(problem)}
    <button class="button primary" aria-disabled=${busy}>Create table</button>
  </form>`;
}
