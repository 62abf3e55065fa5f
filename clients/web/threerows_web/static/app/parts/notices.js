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
  const { lapsed, former } = useIdentity();
  const signInLink = useSignInLink();
  return html`<div role="status">${
    lapsed &&
    html`<p class="problem lapsed">
      You are signed out: the key of <bdi>${former}</bdi> was replaced elsewhere, or is no longer accepted.${" "}
      <a href=${signInLink}>Enter the current key</a>
    </p>`
  }</div>`;
}
