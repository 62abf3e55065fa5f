// Your own page. A player is a token, called a key here; it is copied by hand because tokens never go in a URL.
import { Client, ThreeRowsError } from "../../sdk/threerows.js";
import { useAction, useAnswer, useTitle } from "../hooks.js";
import { ask, askAsPlayer, become, useIdentity } from "../identity.js";
import { Confirm, CopyField, NameField, setting } from "../parts/controls.js";
import { LapsedKey, problemNote } from "../parts/notices.js";
import { navigate } from "../router.js";
import { h, html, typed, useEffect, useState } from "../ui.js";
import { OwnAccount } from "./own-account.js";
import { History, PlayerRecord } from "./player.js";

/** The page of this site that sent the visitor here to sign in. */
function wayBack() {
  const next = new URLSearchParams(location.search).get("next");
  return next?.startsWith("/") ? location.origin + next : null;
}

export function AccountPage() {
  const { player } = useIdentity();
  const [changes, setChanges] = useState(0);
  const { latest, problem } = useAnswer(player && ((client) => client.me()), [changes]);
  // The name may have been changed in another browser, or by an operator.
  useEffect(() => {
    if (latest && latest.id === player?.id && latest.name !== player.name) become({ ...player, name: latest.name });
  }, [latest]);
  if (!player || wayBack()) return h(SignIn, {});
  return html`<div class="page narrow" key=${player.id}>
    ${latest?.id === player.id ? h(PlayerRecord, { profile: latest }) : html`<h1><bdi>${player.name}</bdi></h1>`}
    ${problemNote(problem)}${h(History, { player: player.id })}${h(YourKey, { token: player.token })}
    ${latest?.id === player.id && h(OwnAccount, { profile: latest, onChange: () => setChanges((count) => count + 1) })}
  </div>`;
}

/** @param {{token: string}} props */
function YourKey({ token }) {
  const [shown, setShown] = useState(false);
  const { run, done: replaced, problem } = useAction();
  const replace = () =>
    run(async () => {
      become(await ask((client) => client.rotateToken()));
      await ask((client) => client.me()); // the old key works until the new one is first used
    });
  const show = html`<button class="button" onClick=${() => setShown(!shown)}>
    ${shown ? "Hide" : "Show"} my key
  </button>`;
  const confirm = (/** @type {Parameters<typeof Confirm>[0]} */ props) =>
    html`<div class="cluster">${h(Confirm, props)}</div>`;
  return html`<section class="panel">
    <h2>Your key</h2>
    <div>
      ${setting("Play in another browser", "Choose Sign in there and paste your key. Whoever has it can play as you.", [
        show,
        shown && h(CopyField, { label: "Your key", text: token, action: "Copy" }),
      ])}
      ${setting("Replace the key", "Signs out every other browser and program.", [
        confirm({ label: "Replace my key", question: "Yes, replace it", onConfirm: replace }),
        replaced && html`<p class="gain" role="status">Replaced. The old key no longer works.</p>`,
        problemNote(problem),
      ])}
      ${setting(
        "Play as someone else",
        "With a key from another browser.",
        html`<a class="button" href="/me?next=/me">Sign in</a>`,
      )}
      ${setting(
        "Sign out",
        "Copy your key first: without it, this player is gone for good.",
        confirm({ label: "Sign out", question: "Yes, forget my key", onConfirm: () => become(null) }),
      )}
    </div>
  </section>`;
}

/** @param {string} token */
async function signIn(token) {
  const wrong = new ThreeRowsError("unauthorized", "That key is not valid. Copy it again, whole.");
  if (!token) throw wrong;
  const { id, name } = await new Client(location.origin, { token }).me().catch((error) => {
    throw error.reason === "unknown" ? wrong : error;
  });
  become({ id, name, token });
}

function SignIn() {
  useTitle("Sign in");
  const { player, reason, former } = useIdentity();
  const [key, setKey] = useState("");
  const [naming, entering] = [useAction(), useAction()];
  /** @param {typeof naming} action @param {() => Promise<unknown>} work */
  const submit = (action, work) => (/** @type {Event} */ event) => {
    event.preventDefault();
    const back = wayBack();
    action.run(() => work().then(() => back && navigate(back)));
  };
  const newcomer = html`<form class="panel stack" onSubmit=${submit(naming, () => askAsPlayer(async () => {}))}>
    <h2>${former ? "Start afresh" : "New here"}</h2>
    ${h(NameField, {})}${problemNote(naming.problem)}
    <div><button class="button">Take this name</button></div>
  </form>`;
  return html`<div class="page narrow">
    <h1>Sign in</h1>
    ${reason && reason !== "unknown" && h(LapsedKey, {})}
    <form class="panel stack" onSubmit=${submit(entering, () => signIn(key.trim()))}>
      <h2>${former ? html`Go on as <bdi>${former}</bdi>` : "Already playing in another browser"}</h2>
      ${reason === "unknown" && html`<p>Your saved key is no longer accepted. It may have been replaced in another browser.</p>`}
      <p class="fine">Open your own page in the other browser, choose Show my key, and paste it here.</p>
      <div class="copy-field">
        <input required aria-label="Your key" autocomplete="off" autocapitalize="off" spellcheck=${false} value=${key}
          onInput=${(/** @type {Event} */ event) => setKey(typed(event))} />
        <button class="button primary">Use this key</button>
      </div>
      ${problemNote(entering.problem)}
      ${
        player &&
        html`<p class="fine">
          This browser will then forget <bdi>${player.name}</bdi>. To keep that player,${" "}
          <a href="/me">copy their key</a> first.
        </p>`
      }
    </form>
    ${!player && newcomer}
  </div>`;
}
