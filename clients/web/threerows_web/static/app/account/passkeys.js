// Making and using a passkey, and offering one.
import { ThreeRowsError } from "../../sdk/threerows.js";
import { useAction } from "../hooks.js";
import { ask, become, deviceLabel, newClient, refreshAccount, useAccount } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { server } from "../server.js";
import { SavedStore } from "../store.js";
import { html } from "../ui.js";

/** Why there can be no passkey here, or nothing if there can. */
export const noPasskeys = !server.passkeys
  ? "Passkeys need an https:// address with a name, which this one is not."
  : !("parseCreationOptionsFromJSON" in (globalThis.PublicKeyCredential ?? {})) && "This browser has no passkeys.";

/** @param {Promise<Credential | null>} asked */
async function answerTo(asked) {
  try {
    return /** @type {PublicKeyCredential} */ (await asked).toJSON();
  } catch (error) {
    const known = error instanceof DOMException && error.name === "InvalidStateError";
    throw new ThreeRowsError("no_passkey", known ? "This device already has your passkey." : "No passkey was given.");
  }
}

export const addPasskey = () =>
  ask(async (client) => {
    const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(await client.passkeyOptions());
    await client.addPasskey(await answerTo(navigator.credentials.create({ publicKey })), { label: deviceLabel() });
    await refreshAccount();
  });

export async function signInByPasskey() {
  const client = newClient();
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(await client.signInOptions());
  const passkey = await answerTo(navigator.credentials.get({ publicKey }));
  become(await client.signIn(null, { passkey, label: deviceLabel() }));
}

const declined = new SavedStore("passkey-declined", false);

/** For a player who now has a rating to lose. */
export function PasskeyOffer() {
  const account = useAccount();
  const { run, done, problem } = useAction();
  const isDeclined = declined.use();
  if (done) return html`<p class="gain" role="status">Your passkey is saved.</p>`;
  if (!account || account.passkeys || account.sso || isDeclined) return null;
  return html`<div class="stack" role="group" aria-label="Keep your rating">
    <p>
      <b>Keep your rating.</b> It lives in this browser alone.${" "}
      ${noPasskeys ? `${noPasskeys} Sign in a second device instead.` : "A passkey brings it back on any device."}
    </p>
    <div class="cluster">
      ${
        noPasskeys
          ? html`<a class="button slim primary" href="/me">Add a device</a>`
          : html`<button class="button slim primary" onClick=${() => run(addPasskey)}>Add a passkey</button>`
      }
      <button class="button slim bare" onClick=${() => declined.set(true)}>No thanks</button>
    </div>
    ${problemNote(problem)}
  </div>`;
}
