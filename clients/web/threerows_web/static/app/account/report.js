// Reporting and blocking another player.
import { useAction } from "../hooks.js";
import { ask, refreshAccount, useAccount } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { h, html, typed, useState } from "../ui.js";

/** @param {{id: string}} props */
export function Block({ id }) {
  const blocked = useAccount()?.blocks.includes(id);
  const { run, busy, problem } = useAction();
  const toggle = () =>
    run(() => ask((client) => (blocked ? client.unblock(id) : client.block(id))).then(refreshAccount));
  return html`<button type="button" class="button slim" aria-disabled=${busy} onClick=${toggle}>${blocked ? "Unblock" : "Block"}</button>
    ${problemNote(problem)}`;
}

/** @param {{id: string, name: string, where?: {table?: string, tournament?: string}, onClose: () => void}} props */
export function Report({ id, name, where, onClose }) {
  const [text, setText] = useState("");
  const { run, busy, done, problem } = useAction();
  const send = (/** @type {Event} */ event) => {
    event.preventDefault();
    run(() => ask((client) => client.report(id, text.trim(), where)));
  };
  return html`<form class="stack report" aria-label="Report or block" onSubmit=${send}>
    <h3 class="name">Report or block <bdi>${name}</bdi></h3>
    ${
      done
        ? html`<p class="gain" role="status">The moderators have your report.</p>`
        : html`<input required aria-label="What happened" placeholder="What happened?" maxlength="1000" dir="auto"
          value=${text} onInput=${(/** @type {Event} */ event) => setText(typed(event))} />`
    }
    <p class="fine">
      ${where && "The moderators get a copy of this chat. "}A blocked player cannot challenge you, sit at your tables or be
      your quick match, and you do not see their chat.
    </p>
    <div class="cluster">
      ${!done && html`<button class="button slim primary" aria-disabled=${busy}>Send report</button>`}${h(Block, { id })}
      <button type="button" class="button slim bare" onClick=${onClose}>Close</button>
    </div>
    ${problemNote(problem)}
  </form>`;
}
