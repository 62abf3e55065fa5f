// Where a sign-in link, a sign-up link and the sign-on provider lead.
import { explained, useAction, useTitle } from "../hooks.js";
import { askAsPlayer, become, deviceLabel, newClient, signupCode, useIdentity } from "../identity.js";
import { NameField } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { navigate } from "../router.js";
import { h, html, useEffect, useState } from "../ui.js";
import { Forgetting, SignIn } from "./sign-in.js";
import { backFromProvider } from "./sso.js";

/** @import { LinkOwner } from "../../sdk/types.js" */

/** A hook: the address as it came. Its secret is then taken out of the address bar and the history. */
function useArrival() {
  const [url] = useState(() => new URL(location.href));
  useEffect(() => history.replaceState(null, "", url.pathname), []);
  return url;
}

export function SignInLinkPage() {
  useTitle("Sign in");
  const { hash, searchParams } = useArrival();
  const { player } = useIdentity();
  const [owner, setOwner] = useState(/** @type {LinkOwner | null} */ (null));
  const [failure, setFailure] = useState("");
  const { run, busy, problem } = useAction();
  const returning = searchParams.has("state") || searchParams.has("error");
  useEffect(() => {
    const failed = (/** @type {unknown} */ error) => setFailure(explained(error));
    if (returning) backFromProvider(searchParams).then(navigate, failed);
    else if (hash) newClient().previewLink(hash).then(setOwner, failed);
  }, []);
  if (failure || !(returning || hash)) return h(SignIn, { failure, next: "/" });
  if (!owner) return html`<p class="empty" role="status">Signing in…</p>`;

  const enter = async () => {
    become(await newClient().signIn(hash, { label: deviceLabel() }));
    navigate("/");
  };
  const name = html`<bdi>${owner.name}</bdi>`;
  return html`<div class="page narrow">
    <h1>Sign in</h1>
    <section class="panel stack">
      ${
        player?.id === owner.id
          ? html`<p>This browser is ${name} already. Open the link on your other device.</p>
            <div><a class="button primary" href="/">Go to the lobby</a></div>`
          : html`<h2 class="name">This link signs you in as ${name}</h2>
            <p class="fine">Go on only if that is you. Whoever made the link can play as ${name} too.</p>
            ${h(Forgetting, {})}
            <div class="cluster">
              <button class="button ${player ? "" : "primary"}" aria-disabled=${busy} onClick=${() => run(enter)}>
                <span>Sign in as ${name}</span>
              </button>
              <a class="button ${player ? "primary" : "bare"}" href="/">
                ${player ? html`<span>Stay <bdi>${player.name}</bdi></span>` : "Cancel"}
              </a>
            </div>`
      }
      ${problemNote(problem)}
    </section>
  </div>`;
}

export function JoinPage() {
  useTitle("Join");
  const { hash } = useArrival();
  const { player } = useIdentity();
  const { run, busy, problem } = useAction();
  useEffect(() => void (hash && signupCode.set(hash.slice(1))), []);
  const join = (/** @type {Event} */ event) => {
    event.preventDefault();
    run(() => askAsPlayer(async () => navigate("/")));
  };
  return html`<div class="page narrow">
    <h1>Join</h1>
    <form class="panel stack" onSubmit=${join}>
      ${player ? html`<p>You are a member already, as <bdi>${player.name}</bdi>.</p>` : h(NameField, {})}
      <div class="cluster">
        <button class="button primary" aria-disabled=${busy}>${player ? "Go to the lobby" : "Join"}</button>
        ${!player && html`<a href="/me?next=/">Played here before?</a>`}
      </div>
      ${problemNote(problem)}
    </form>
  </div>`;
}
