// Every way in for a browser that has no player, or wants another.
import { Client, ThreeRowsError } from "../../sdk/threerows.js";
import { useAction, useTitle } from "../hooks.js";
import { askAsPlayer, become, useIdentity } from "../identity.js";
import { NameField } from "../parts/controls.js";
import { LapsedKey, problemNote } from "../parts/notices.js";
import { navigate } from "../router.js";
import { server } from "../server.js";
import { Store } from "../store.js";
import { h, html, typed, useState } from "../ui.js";
import { noPasskeys, signInByPasskey } from "./passkeys.js";
import { goToProvider } from "./sso.js";

/** This browser has just deleted its account. */
export const deleted = new Store(false);

/** @param {string} token */
async function signInByKey(token) {
  const wrong = new ThreeRowsError("unauthorized", "That key is not valid. Copy it again, whole.");
  if (!token) throw wrong;
  const { id, name } = await new Client(location.origin, { token }).me().catch((error) => {
    throw error.reason === "unknown" ? wrong : error;
  });
  become({ id, name, token });
}

/** What signing in as someone else would cost. */
export function Forgetting() {
  const { player } = useIdentity();
  return (
    player &&
    html`<p class="problem">
      This browser will then forget <bdi>${player.name}</bdi>. To keep that player,${" "}
      <a href="/me">add a passkey or another device</a> first.
    </p>`
  );
}

/** @param {{next?: string | null, failure?: string}} props `next` is where to go afterwards, if anywhere. */
export function SignIn({ next, failure }) {
  useTitle("Sign in");
  const { player, reason, former } = useIdentity();
  const [key, setKey] = useState("");
  const [naming, pasting, asking] = [useAction(), useAction(), useAction()];
  const isDeleted = deleted.use();
  /** @param {typeof naming} action @param {() => Promise<unknown>} work */
  const submit = (action, work) => (/** @type {Event} */ event) => {
    event.preventDefault();
    action.run(async () => {
      await work();
      deleted.set(false);
      if (next) navigate(next);
    });
  };
  const paste = (/** @type {Event} */ event) => {
    if (!key.includes("#")) return submit(pasting, () => signInByKey(key.trim()))(event);
    event.preventDefault();
    navigate(`/sign-in${key.trim().slice(key.trim().lastIndexOf("#"))}`);
  };
  const toProvider = () => asking.run(() => goToProvider(false, next ?? location.pathname + location.search));
  const newcomer = html`<form class="panel stack" onSubmit=${submit(naming, () => askAsPlayer(async () => {}))}>
    <h2>${former ? "Start afresh" : "New here"}</h2>
    ${h(NameField, {})}${problemNote(naming.problem)}
    <div><button class="button">Take this name</button></div>
  </form>`;
  return html`<div class="page narrow">
    <h1>Sign in</h1>
    ${isDeleted && html`<p class="panel gain" role="status">Your account has been deleted.</p>`}
    ${server.members_only && !player && html`<p>This server is for its members.</p>`}
    ${problemNote(failure)}${location.pathname === "/me" && reason && reason !== "unknown" && h(LapsedKey, {})}
    <form class="panel stack" onSubmit=${paste}>
      <h2>${former ? html`Go on as <bdi>${former}</bdi>` : "Played here before"}</h2>
      ${reason === "unknown" && html`<p>Your saved key is no longer accepted. It was replaced, or this device was signed out.</p>`}
      ${h(Forgetting, {})}
      ${
        (server.sso || !noPasskeys) &&
        html`<div class="cluster">
          ${server.sso && html`<button type="button" class="button primary" onClick=${toProvider}>Use single sign-on</button>`}
          ${!noPasskeys && html`<button type="button" class="button primary" onClick=${submit(asking, signInByPasskey)}>Use a passkey</button>`}
        </div>`
      }
      ${problemNote(asking.problem)}
      <p class="fine">
        On a device where you are signed in, open your own page and choose Add a device. Scan its code, or paste its link
        or your key here. If you have no such device, ask a moderator for a link.
      </p>
      <div class="copy-field">
        <input required aria-label="Your key or link" autocomplete="off" autocapitalize="off" spellcheck=${false}
          value=${key} onInput=${(/** @type {Event} */ event) => setKey(typed(event))} />
        <button class="button">Use this key</button>
      </div>
      ${problemNote(pasting.problem)}
    </form>
    ${!player && newcomer}
  </div>`;
}
