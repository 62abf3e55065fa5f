import { useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { useSignInLink } from "../router.js";
import { html } from "../ui.js";

/** What went wrong, to be placed where it happened. @param {string | null | undefined} text */
export const problemNote = (text) => (text ? html`<p class="problem" role="alert">${text}</p>` : null);

/** A screen with nothing to show but the reason. @param {{title: string, text: string}} props */
export function DeadEnd({ title, text }) {
  useTitle(title);
  return html`<div class="page narrow dead-end">
    <h1>${title}</h1>
    <p class="quiet">${text}</p>
    <a class="button primary" href="/">Go to the lobby</a>
  </div>`;
}

/** Says why a player has become a visitor. */
export function LapsedKey() {
  const { lapsed, reason, former } = useIdentity();
  const signInLink = useSignInLink();
  const name = html`<bdi>${former}</bdi>`;
  let why = html`You are signed out: the key of ${name} was replaced elsewhere, or is no longer accepted.${" "}
    <a href=${signInLink}>Enter the current key</a>`;
  if (reason === "banned") why = html`You are banned from playing here as ${name}. You can still watch.`;
  if (reason === "deleted") why = html`You are signed out: the account of ${name} has been deleted.`;
  return html`<div role="status">${lapsed && html`<p class="problem lapsed">${why}</p>`}</div>`;
}
