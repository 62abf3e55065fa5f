// Your own page.
import { useAnswer } from "../hooks.js";
import { refreshAccount, useAccount, useIdentity } from "../identity.js";
import { History, PlayerRecord } from "../pages/player.js";
import { problemNote } from "../parts/notices.js";
import { h, html } from "../ui.js";
import { OwnAccount } from "./own-account.js";
import { Pushing } from "./push.js";
import { SignIn } from "./sign-in.js";
import { WaysIn } from "./ways-in.js";

/** The page of this site that sent the visitor here to sign in. */
function wayBack() {
  const next = new URLSearchParams(location.search).get("next");
  return next?.startsWith("/") ? location.origin + next : null;
}

export function AccountPage() {
  const { player } = useIdentity();
  const account = useAccount();
  const { problem } = useAnswer(player && refreshAccount, []);
  if (!player || wayBack()) return h(SignIn, { next: wayBack() });
  return html`<div class="page narrow" key=${player.id}>
    ${account ? h(PlayerRecord, { profile: account }) : html`<h1><bdi>${player.name}</bdi></h1>`}
    ${account?.moderator && html`<div><a class="button primary" href="/admin">Open the moderators' console</a></div>`}
    ${problemNote(problem)}${h(History, { player: player.id })}
    ${account && [h(WaysIn, { account, token: player.token }), h(Pushing, {}), h(OwnAccount, { profile: account })]}
  </div>`;
}
