import { useAction } from "../hooks.js";
import { askAsPlayer } from "../identity.js";
import { NameField } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { h, html } from "../ui.js";

/** The engine is shared out by player, so a visitor becomes one first. @param {{label: string}} props */
export function Newcomer({ label }) {
  const { run, busy, problem } = useAction();
  const register = () => run(() => askAsPlayer(async () => {}));
  return html`${h(NameField, {})}
    <button class="button primary" aria-disabled=${busy} onClick=${register}>${label}</button>${problemNote(problem)}`;
}
