import { useGameChoice } from "../games/choice.js";
import { gameFor } from "../games/index.js";
import { useAction, useTitle } from "../hooks.js";
import { askAsPlayer, playerId } from "../identity.js";
import { Choice, NameField, Switch, setting } from "../parts/controls.js";
import { HouseRules, readRules, useGames } from "../parts/house-rules.js";
import { problemNote } from "../parts/notices.js";
import { navigate, useQuery } from "../router.js";
import { CLOCK_RULE, RATED_CLOCK_RULE } from "../table/clock.js";
import { h, html, typed } from "../ui.js";
import { duration } from "../words.js";

/** @import { GameInfo } from "../../sdk/types.js" */

const CLOCKS = [15, 30, 60, 120, 300, 3600, 86400];
const BREAKS = [30, 60, 120, 300, 600, 900, 1800, 3600, 86400];
const WAITS = [30, 60, 120, 300, 600, 3600, 86400];

export function NewTournamentPage() {
  useTitle("New tournament");
  const [game, gameChoice] = useGameChoice();
  const { latest: games, problem } = useGames();
  const info = games?.find(({ id }) => id === game.id);
  return html`<div class="page narrow">
    <div class="cluster spread"><h1>New tournament</h1>${gameChoice}</div>
    ${problemNote(problem)}${info && h(TournamentForm, { game: info })}
  </div>`;
}

/** @param {GameInfo} game @param {URLSearchParams} query */
function readForm(game, query) {
  const swiss = query.get("format") !== "round-robin";
  const oneOf = (/** @type {readonly number[]} */ allowed, /** @type {string} */ name) =>
    allowed.find((value) => value === Number(query.get(name)));
  const [seats, rated, starts] = [
    (swiss && oneOf(game.seats, "seats")) || 2,
    query.get("rated") === "true",
    query.get("starts"),
  ];
  return {
    format: /** @type {"swiss" | "round-robin"} */ (swiss ? "swiss" : "round-robin"),
    rounds: (swiss && Number(query.get("rounds"))) || null,
    seats,
    hands: Number(query.get("hands") ?? 1),
    options: rated && !gameFor(game.id)?.ratedRules ? {} : readRules(game, query, seats).rules,
    turn_seconds: oneOf(CLOCKS, "clock") ?? 60,
    show_seconds: oneOf(WAITS, "wait") ?? 120,
    starts: (starts && new Date(starts).getTime()) || null,
    break_seconds: query.get("break") === "host" ? null : (oneOf(BREAKS, "break") ?? 0),
    private: query.get("private") === "true",
    rated,
  };
}

/** @param {{game: GameInfo}} props */
function TournamentForm({ game }) {
  const [query, change] = useQuery();
  const form = readForm(game, query);
  const swiss = form.format === "swiss";
  const guests = (query.get("invited") ?? "")
    .split(/[\s,;]+/)
    .flatMap((link) => link.replace(/\/$/, "").split("/").at(-1) || []);
  const { run, busy, problem } = useAction();
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    run(async () => {
      const name = (query.get("name") ?? "").trim();
      const { tournament } = await askAsPlayer((client) => {
        const invited = guests.length ? [...new Set([playerId(), ...guests])] : null;
        return client.createTournament(name, game.id, { ...form, invited });
      });
      navigate(`/tournaments/${tournament}`);
    });
  };

  /** @param {string} name @param {string} label @param {Record<string, unknown>} attributes @param {string} [initial] */
  const field = (name, label, attributes, initial = "") => html`<input ...${attributes} aria-label=${label}
    value=${query.get(name) ?? initial} onInput=${(/** @type {Event} */ event) => change({ [name]: typed(event) })} />`;
  /** @param {string} name @param {string} label @param {number[]} choices @param {number} value */
  const time = (name, label, choices, value) => html`<select aria-label=${label} value=${value}
      onChange=${(/** @type {Event} */ event) => change({ [name]: typed(event) })}>
    ${choices.map((seconds) => html`<option value=${seconds}>${duration(seconds)}</option>`)}
  </select>`;
  const pause = html`<select aria-label="Break" value=${form.break_seconds ?? "host"}
      onChange=${(/** @type {Event} */ event) => change({ break: typed(event) })}>
    <option value="0">No break</option>
    ${BREAKS.map((seconds) => html`<option value=${seconds}>${duration(seconds)}</option>`)}
    <option value="host">Until I say</option>
  </select>`;
  const format = h(Choice, {
    label: "Format",
    options: [
      ["swiss", "Swiss"],
      ["round-robin", "Round robin"],
    ],
    value: form.format,
    onChange: (format) => change({ format }),
  });
  /** @type {[number, string][]} */
  const sizes = game.seats.map((count) => [count, String(count)]);
  const seats = h(Choice, {
    label: "Players at a table",
    options: sizes,
    value: form.seats,
    onChange: (seats) => change({ seats }),
  });
  const privacy = h(Switch, { label: "Private", value: form.private, onChange: (on) => change({ private: on }) });
  const ratedRules = gameFor(game.id)?.ratedRules;
  const rating = h(Switch, { label: "Rated", value: form.rated, onChange: (rated) => change({ rated }) });

  return html`<form class="stack roomy" onSubmit=${submit}>
    <section class="panel">
      <h2>The tournament</h2>
      <div>
        ${setting("Name", "", field("name", "Tournament name", { required: true, maxlength: 80, dir: "auto", size: 28, placeholder: "Friday night" }))}
        ${setting("Format", swiss ? "Each round pairs those with like points. Latecomers can join." : "Everyone meets everyone once.", format)}
        ${swiss && setting("Rounds", "By default, enough to find a winner: four for a dozen players.", field("rounds", "Rounds", { type: "number", min: 1, max: 30, placeholder: "Auto" }))}
        ${setting("Start", "Leave it empty to start it yourself.", field("starts", "Start", { type: "datetime-local" }))}
        ${setting("Time to sit down", "Whoever is later forfeits the round, and after two is withdrawn.", time("wait", "Time to sit down", WAITS, form.show_seconds))}
        ${setting("Break", "Between rounds. You can always end it early.", pause)}
        ${setting("Entry list", "Optional. Paste the links to the players' pages. Only they and you may join.", field("invited", "Entry list", { size: 28 }))}
        ${setting("Private", "Not listed. Only those with the link can join or watch.", privacy)}
      </div>
    </section>
    <section class="panel">
      <h2>Each round</h2>
      <div>
        ${swiss && sizes.length > 1 && setting("Players at a table", "Tables shrink so that everyone has a seat.", seats)}
        ${setting("Hands", "The top score after the last hand wins.", field("hands", "Hands", { type: "number", required: true, min: 1, max: 1000 }, "1"))}
        ${setting("Clock", `Time for each move. ${CLOCK_RULE}`, time("clock", "Clock", CLOCKS, form.turn_seconds))}
        ${setting("Rated", form.rated ? RATED_CLOCK_RULE : `Counts on the leaderboard. No bots${ratedRules ? "" : " and no house rules"}.`, rating)}
      </div>
    </section>
    ${
      (!form.rated || ratedRules) &&
      html`<details class="panel" open=${Object.keys(form.options).length > 0}>
      <summary>House rules</summary>
      ${form.rated && html`<p class="fine">${ratedRules}</p>`}
      ${h(HouseRules, { game, seats: form.seats, query, onChange: change })}
    </details>`
    }
    ${h(NameField, {})}${problemNote(problem)}
    <button class="button primary" aria-disabled=${busy}>Create tournament</button>
  </form>`;
}
