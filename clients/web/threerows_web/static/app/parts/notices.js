import { useTitle } from "../hooks.js";
import { useAccount, useIdentity } from "../identity.js";
import { useSignInLink } from "../router.js";
import { server } from "../server.js";
import { SavedStore } from "../store.js";
import { html } from "../ui.js";
import { moment } from "../words.js";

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
  const { lapsed, reason, former, refusal } = useIdentity();
  const signInLink = useSignInLink();
  const name = html`<bdi>${former}</bdi>`;
  let why = html`You are signed out: the key of ${name} was replaced elsewhere, or this device was signed out.${" "}
    <a href=${signInLink}>Sign in again</a>`;
  if (reason === "banned") {
    const grounds = /Reason: .*/.exec(refusal?.message ?? "")?.[0];
    why = html`You are banned from playing here as ${name}${refusal?.until ? ` until ${moment(refusal.until)}` : ""}.
      ${" "}<bdi>${grounds}</bdi>${!server.members_only && html`<br />You can still watch.`}`;
  }
  if (reason === "deleted") why = html`You are signed out: the account of ${name} has been deleted.`;
  return html`<div role="status">${lapsed && html`<p class="problem lapsed">${why}</p>`}</div>`;
}

const linkSeen = new SavedStore("link-seen", 0);

/** Nobody enters a player's account without their knowing. */
export function LinkMade() {
  const [made, seen] = [useAccount()?.link_made, linkSeen.use()];
  if (!made || seen >= made) return null;
  return html`<p class="problem lapsed" role="status">
    A moderator made a sign-in link for your account on ${moment(made)}. If you did not ask for one,${" "}
    <a href="/me">check your devices</a>. <button class="button slim" onClick=${() => linkSeen.set(made)}>OK</button>
  </p>`;
}
