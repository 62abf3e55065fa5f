// What the console's panels share.
import { useAction, usePages } from "../hooks.js";
import { ask } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { Store } from "../store.js";
import { h, html, useState } from "../ui.js";
import { moment } from "../words.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { ChatLine } from "../../sdk/types.js" */

/** Counts the moderator's acts, so that every panel then asks again. */
export const acts = new Store(0);

/** @template T @param {(client: Client) => Promise<T>} request */
export async function act(request) {
  const answer = await ask(request);
  acts.set(acts.value + 1);
  return answer;
}

/**
 * @template T
 * @typedef {object} ListProps
 * @property {(client: Client, cursor: string | null) => Promise<{items: readonly T[], cursor: string | null}>} page
 * @property {(item: T) => unknown} show
 * @property {string} empty
 */

/** @template T @param {ListProps<T>} props */
function Pages({ page, show, empty }) {
  const { items, more, problem } = usePages(page);
  return html`${items?.length ? html`<ul class="records-list">${items.map((item) => html`<li class="stack">${show(item)}</li>`)}</ul>` : !problem && html`<p class="empty">${items ? empty : "Loading…"}</p>`}
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}`;
}

/** A hook: a list that starts afresh after each act, and when `inputs` change. @template T @param {ListProps<T>} props @param {unknown[]} inputs */
export const useList = (props, ...inputs) =>
  h(/** @type {any} */ (Pages), { key: JSON.stringify([acts.use(), inputs]), ...props });

/**
 * A button that opens a small form, so that nothing is done by one stray tap.
 * @param {object} props
 * @param {string} props.label
 * @param {unknown} props.fields
 * @param {(client: Client, values: Record<string, string>) => Promise<unknown>} props.send
 */
export function Deed({ label, fields, send }) {
  const [open, setOpen] = useState(false);
  const { run, busy, problem } = useAction();
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const entries = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    const values = Object.fromEntries(entries.map(([name, value]) => [name, String(value).trim()]));
    run(() => act((client) => send(client, values)).then(() => setOpen(false)));
  };
  if (!open) return html`<button class="button slim" onClick=${() => setOpen(true)}>${label}…</button>`;
  return html`<form class="stack deed" aria-label=${label} onSubmit=${submit}>
    ${fields}
    <div class="cluster">
      <button class="button slim primary" aria-disabled=${busy}>${label}</button>
      <button type="button" class="button slim bare" onClick=${() => setOpen(false)}>Cancel</button>
    </div>
    ${problemNote(problem)}
  </form>`;
}

/** @param {string} name @param {string} label @param {number} longest @param {boolean} [required] */
export const field = (name, label, longest, required = true) =>
  html`<label>${label}<input name=${name} maxlength=${longest} required=${required} dir="auto" autocomplete="off" /></label>`;

export const reasonField = () => field("reason", "Reason, for the log", 280, false);

/** @param {string} id @param {string} name */
export const person = (id, name) => html`<a class="name" href="/admin?player=${id}"><bdi>${name}</bdi></a>`;

/** @param {{table: string | null, tournament: string | null}} record */
export const place = ({ table, tournament }) =>
  (table || tournament) &&
  html` · <a href=${table ? `/t/${table}` : `/tournaments/${tournament}`}>${table ? "Table" : "Tournament"}</a>`;

/** @param {readonly ChatLine[]} lines @param {string | null} marked Whose lines stand out. @param {(line: ChatLine) => unknown} [beside] */
export const quotedChat = (lines, marked, beside) =>
  lines.length > 0 &&
  html`<div class="chat-lines quoted" tabindex="0" role="group" aria-label="The chat as it was">
    ${lines.map(
      (line) => html`<div class=${line.player === marked ? "marked" : ""} title=${moment(line.at)}>
        <p><b class="name"><bdi>${line.name}</bdi></b> <bdi>${line.text}</bdi></p>${beside?.(line)}
      </div>`,
    )}
  </div>`;
