// What a player can change about themselves, and leaving for good.
import { useAction } from "../hooks.js";
import { ask, forget, refreshAccount } from "../identity.js";
import { useNames } from "../matchmaking/names.js";
import { Confirm, Switch, setting } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { saveFile } from "../parts/saving.js";
import { h, html, typed, useState } from "../ui.js";
import { Block } from "./report.js";
import { deleted } from "./sign-in.js";

/** @import { Me, PlayerChanges } from "../../sdk/types.js" */

/** @param {{profile: Me}} props */
export function OwnAccount({ profile }) {
  const [name, setName] = useState(profile.name);
  const [renaming, changing, deleting] = [useAction(), useAction(), useAction()];
  const blocked = useNames(profile.blocks);
  const download = async () =>
    saveFile("three-rows.json", await ask((client) => client.exportMe()), "application/json");
  const erase = async () => {
    await ask((client) => client.deleteMe());
    forget();
    deleted.set(true);
  };
  const change = async (/** @type {PlayerChanges} */ changes) => {
    await ask((client) => client.updateMe(changes));
    await refreshAccount();
  };
  const rename = (/** @type {Event} */ event) => {
    event.preventDefault();
    renaming.run(() => change({ name: name.trim() }));
  };
  const confirm = (/** @type {Parameters<typeof Confirm>[0]} */ props) =>
    html`<div class="cluster">${h(Confirm, props)}</div>`;
  return html`<section class="panel">
    <h2>Your account</h2>
    <div>
      ${setting("Name", "Games that you have already sat down at keep the old one.", [
        html`<form class="cluster" onSubmit=${rename}>
          <input required aria-label="Your name" maxlength="40" size="16" dir="auto" autocomplete="nickname"
            value=${name} onInput=${(/** @type {Event} */ event) => setName(typed(event))} />
          <button class="button">Rename</button>
        </form>`,
        renaming.done && name.trim() === profile.name && html`<p class="gain" role="status">Saved.</p>`,
        problemNote(renaming.problem),
      ])}
      ${setting(
        "Invitations",
        "Whether other players can challenge you or keep a seat for you.",
        h(Switch, {
          label: "Take invitations",
          value: profile.invitations ?? true,
          onChange: (invitations) => changing.run(() => change({ invitations })),
        }),
      )}
      ${setting(
        "This is a program",
        profile.program
          ? "An engine plays this account. It has the programs' leaderboard and quick matches."
          : "Say so if an engine chooses your moves. You move to the programs' leaderboard, and cannot come back.",
        !profile.program &&
          confirm({
            label: "Mark as a program",
            question: "Yes, for good",
            onConfirm: () => changing.run(() => change({ program: true })),
          }),
      )}
      ${profile.blocks.map((id, place) => setting(blocked[place], "Blocked.", h(Block, { id })))}
      ${setting(
        "Your data",
        "Your account, devices, blocks, chat and every game, as one file.",
        html`<button class="button" onClick=${() => changing.run(download)}>Download</button>`,
      )}
      ${problemNote(changing.problem)}
      ${setting(
        "Delete",
        "Resigns your games, signs out every device, and takes your name and chat off this server. It cannot be undone.",
        [
          confirm({
            label: "Delete my account",
            question: "Yes, delete it",
            onConfirm: () => deleting.run(erase),
          }),
          problemNote(deleting.problem),
        ],
      )}
    </div>
  </section>`;
}
