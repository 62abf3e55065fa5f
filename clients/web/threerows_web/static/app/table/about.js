// What kind of table this is, who is watching, and the way out.
import { useAction } from "../hooks.js";
import { ask } from "../identity.js";
import { lazy } from "../lazy.js";
import { Confirm, CopyButton } from "../parts/controls.js";
import { changedRules, useGames } from "../parts/house-rules.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { saveFile } from "../parts/saving.js";
import { traits } from "../parts/table-list.js";
import { server } from "../server.js";
import { h, html } from "../ui.js";
import { CLOCK_RULE, RATED_CLOCK_RULE } from "./clock.js";

/** @import { TableProps } from "./page.js" */

const RatingChange = lazy(async () => (await import("./rating.js")).RatingChange);
const PasskeyOffer = lazy(async () => (await import("../account/passkeys.js")).PasskeyOffer);

/** @param {string} table @param {number} [at] A moment of its log. */
export const linkTo = (table, at) => `${location.origin}/t/${table}${at ? `?at=${at}` : ""}`;

/** HTML that shows the table on another site. @param {string} table @param {string} title */
const frameOf = (table, title) =>
  `<iframe src="${linkTo(table)}/embed" title="${title}" width="760" height="720" style="max-width:100%;border:0"></iframe>`;

/** `at` is the moment on show, if that is not the present. @param {TableProps & {at?: number}} props */
export function About({ connection, view, game, at }) {
  const rules = changedRules(
    useGames().latest?.find(({ id }) => id === view.game),
    view.options,
  );
  const { run, problem } = useAction();
  const watching = connection.presence?.spectators ?? 0;
  const canResign = view.status === "playing" && view.seat !== null && !view.seats[view.seat]?.resigned;
  const resign = h(Confirm, {
    label: [icon("flag"), "Resign"],
    question: "Yes, resign",
    onConfirm: () => run(() => connection.resign()),
    class: "slim",
  });
  // A plain link cannot carry the key that a private club asks for.
  const fetchLog = (/** @type {Event} */ event) => {
    event.preventDefault();
    run(async () =>
      saveFile(`${view.table}.jsonl`, await ask((client) => client.log(view.table)), "application/x-ndjson"),
    );
  };
  const tags = [...traits(view), ...(watching ? [`${watching} watching`] : [])];
  return html`<section class="panel stack about">
    <div class="cluster spread"><h1>${game.name}</h1><a class="fine" href="/rules?game=${game.id}">How to play</a></div>
    ${tags.length > 0 && html`<p class="cluster">${tags.map((tag) => html`<span class="tag">${tag}</span>`)}</p>`}
    ${view.status === "ended" && view.rated && view.seat !== null && [h(RatingChange, { view, now: connection.now() }), h(PasskeyOffer, {})]}
    ${
      rules.length > 0 &&
      html`<details open=${!view.hand}>
      <summary>House rules: ${rules.length} changed</summary>
      <ul class="stack">
        ${rules.map(({ text, description }) => html`<li>${text}<p class="fine">${description}</p></li>`)}
      </ul>
    </details>`
    }
    ${
      canResign &&
      view.turn_seconds &&
      html`<details>
      <summary>If time runs out</summary>
      <p class="fine">${CLOCK_RULE} ${view.rated && RATED_CLOCK_RULE}</p>
    </details>`
    }
    ${
      view.hand > 0 &&
      html`<div class="cluster">
      ${h(CopyButton, { label: "Copy link", text: linkTo(view.table, at), class: "slim" })}
      ${!view.private && !server.members_only && h(CopyButton, { label: "Embed", text: frameOf(view.table, game.name), class: "slim" })}
      <a class="button slim" href="/v1/tables/${view.table}/log" download="${view.table}.jsonl" onClick=${server.members_only ? fetchLog : undefined}
        aria-label="Download the log">
        ${icon("download")}Log
      </a>
      ${canResign && resign}
    </div>
    <p class="fine">To check the log yourself: <code>threerows verify ${view.table}.jsonl</code></p>`
    }
    ${problemNote(problem)}
  </section>`;
}
