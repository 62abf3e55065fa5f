import { useGameChoice } from "../games/choice.js";
import { gameFor } from "../games/index.js";
import { useAction, useAnswer, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Choice, NameField, Switch, setting } from "../parts/controls.js";
import { HouseRules, readRules, seatsIn, useGames } from "../parts/house-rules.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { CLOCK_RULE, RATED_CLOCK_RULE } from "../table/clock.js";
import { openTable } from "../table/opening.js";
import { h, html, typed } from "../ui.js";
import { duration, isolated } from "../words.js";

/** @import { GameInfo, Profile } from "../../sdk/types.js" */

const CLOCKS = [15, 30, 60, 120, 300, 3600, 86400, 604800];
const RATED_CLOCK = 60;

export function NewTablePage() {
  const invite = new URLSearchParams(location.search).get("invite");
  const { value: guest, problem: unknown } = useAnswer(invite ? (client) => client.player(invite) : null, [invite]);
  const heading = invite ? `Challenge ${isolated(guest?.name ?? "")}` : "New table";
  useTitle(heading);
  const [game, gameChoice] = useGameChoice();
  const { latest: games, problem } = useGames();
  const info = games?.find(({ id }) => id === game.id);
  const { player } = useIdentity();
  let refusal = problem ?? unknown;
  if (guest && guest.id === player?.id) refusal = "This is your own challenge link. Send it to someone else.";
  else if (guest && (guest.deleted || !guest.invitations)) refusal = `${isolated(guest.name)} takes no challenges.`;
  return html`<div class="page narrow">
    <div class="cluster spread"><h1 class="name">${heading}</h1>${gameChoice}</div>
    ${problemNote(refusal)}${info && !refusal && (guest || !invite) && h(TableForm, { game: info, guest })}
  </div>`;
}

/** @param {{game: GameInfo, guest?: Profile}} props */
function TableForm({ game, guest }) {
  const [query, change] = useQuery();
  const ratedRules = gameFor(game.id)?.ratedRules;
  const rated = query.get("rated") === "true";
  const form = {
    rated,
    title: query.get("title") ?? "",
    invited: guest && [guest.id],
    seats: guest ? 2 : seatsIn(game, query),
    hands: query.get("hands") ?? "1",
    clock: CLOCKS.find((seconds) => seconds === Number(query.get("clock"))) ?? (rated ? RATED_CLOCK : ""),
    private: query.get("private") === "true",
  };
  const { run, busy, problem } = useAction();
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const { hands, clock, ...rest } = form;
    const options = rated && !ratedRules ? undefined : readRules(game, query, form.seats).rules;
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
    <option value="" disabled=${rated}>No clock</option>
    ${CLOCKS.map((seconds) => html`<option value=${seconds}>${duration(seconds)}</option>`)}
  </select>`;
  const privacy = h(Switch, { label: "Private", value: form.private, onChange: (on) => change({ private: on }) });
  const rating = h(Switch, { label: "Rated", value: rated, onChange: (on) => change({ rated: on }) });
  const title = html`<input maxlength="80" dir="auto" aria-label="Title" value=${form.title}
    onInput=${(/** @type {Event} */ event) => change({ title: typed(event) || null })} />`;

  return html`<form class="stack roomy" onSubmit=${submit}>
    <section class="panel">
      <h2>The match</h2>
      <div>
        ${sizes.length > 1 && !guest && setting("Players", "Friends, strangers or bots.", seats)}
        ${setting("Hands", "The top score after the last hand wins.", hands)}
        ${setting("Clock", `Time for each move. ${CLOCK_RULE}`, clock)}
        ${setting("Rated", rated ? RATED_CLOCK_RULE : `Needs a clock. No ${ratedRules ? "" : "house rules, "}bots or hints.`, rating)}
        ${setting("Private", "Not listed. Only those with the link can join or watch.", privacy)}
        ${setting("Title", "Optional. Shown in lists and invitations.", title)}
      </div>
    </section>
    <section class="panel">
      <div class="cluster spread"><h2>House rules</h2><a href="/rules?game=${game.id}">How to play</a></div>
      ${rated && html`<p class="fine">${ratedRules ?? "A rated game has none."}</p>`}
      ${(!rated || ratedRules) && h(HouseRules, { game, seats: form.seats, query, onChange: change })}
    </section>
    ${h(NameField, {})}${problemNote(problem)}
    <button class="button primary" aria-disabled=${busy}>${guest ? "Send the challenge" : "Create table"}</button>
  </form>`;
}
