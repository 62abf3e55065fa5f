// A player's devices, passkeys and single sign-on. A token is called a key here.
import { useAction, useAnswer } from "../hooks.js";
import { ask, become, refreshAccount } from "../identity.js";
import { Confirm, CopyField, setting } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { server } from "../server.js";
import { h, html, useState } from "../ui.js";
import { ago } from "../words.js";
import { HandedLink } from "./link.js";
import { addPasskey, noPasskeys } from "./passkeys.js";
import { goToProvider } from "./sso.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { Me, SignInLink } from "../../sdk/types.js" */

const confirm = (/** @type {Parameters<typeof Confirm>[0]} */ props) =>
  html`<div class="cluster">${h(Confirm, props)}</div>`;

/** @param {{account: Me, token: string}} props */
export function WaysIn({ account, token }) {
  const [link, setLink] = useState(/** @type {SignInLink | null} */ (null));
  const [changes, setChanges] = useState(0);
  const [devices, keys] = [useAction(), useAction()];
  const { latest: [tokens, passkeys] = [] } = useAnswer(
    (client) => Promise.all([client.tokens(), client.passkeys()]),
    [changes, account.passkeys, link],
    { every: link ? 3000 : undefined },
  );
  /** @param {typeof devices} action @param {(client: Client) => Promise<unknown>} request */
  const change = (action, request) => () =>
    action.run(async () => {
      await ask(request);
      await refreshAccount();
      setChanges((count) => count + 1);
    });
  const own = tokens?.find(({ current }) => current);
  const hasAnother = account.sso || Boolean(account.passkeys) || (tokens?.length ?? 0) > 1;
  // Without another way in, the key stays good, since a copy of it is the only way back.
  const signOut = () =>
    devices.run(async () => {
      if (hasAnother && own) await ask((client) => client.endToken(own.id));
      become(null);
    });
  const makeLink = () => devices.run(async () => setLink(await ask((client) => client.signInLink())));
  return html`<section class="panel" aria-label="Your devices">
      <h2>Your devices</h2>
      <div>
        ${tokens?.map(({ id, label, last_used, current }) =>
          current
            ? setting(
                label || "Unnamed",
                hasAnother ? "This device." : "This device, and your only way in. Add another before you sign out.",
                confirm({
                  label: "Sign out",
                  question: hasAnother ? "Yes, sign out" : "Yes, forget my key",
                  onConfirm: signOut,
                }),
              )
            : setting(
                label || "Unnamed",
                `Last used ${ago(last_used)}.`,
                confirm({
                  label: "End",
                  question: "Yes, sign it out",
                  onConfirm: change(devices, (client) => client.endToken(id)),
                }),
              ),
        )}
        ${setting("Another device", "A link or QR code signs in a phone, a browser or threerows login.", [
          html`<button class="button" onClick=${makeLink}>Add a device</button>`,
          link &&
            h(HandedLink, {
              url: link.url,
              label: "Sign-in link",
              note: "Good once, for ten minutes. Whoever opens it is you.",
            }),
        ])}
        ${problemNote(devices.problem)}
      </div>
    </section>
    <section class="panel" aria-label="Getting back in">
      <h2>Getting back in</h2>
      <div>
        ${passkeys?.map(({ id, label, created }) =>
          setting(
            `Passkey from ${label || "another device"}`,
            `Added ${ago(created)}.`,
            confirm({
              label: "Remove",
              question: "Yes, remove it",
              onConfirm: change(keys, (client) => client.removePasskey(id)),
            }),
          ),
        )}
        ${setting(
          "Passkeys",
          noPasskeys
            ? `${noPasskeys} Use Add a device instead.`
            : "Sign in anywhere with your fingerprint, face or PIN.",
          !noPasskeys && html`<button class="button" onClick=${() => keys.run(addPasskey)}>Add a passkey</button>`,
        )}
        ${
          server.sso &&
          setting(
            "Single sign-on",
            account.sso ? "It leads to this player." : "Let it lead to this player.",
            account.sso
              ? confirm({
                  label: "Unlink",
                  question: "Yes, unlink it",
                  onConfirm: change(keys, (client) => client.unlinkSso()),
                })
              : html`<button class="button" onClick=${() => keys.run(() => goToProvider(true, "/me"))}>Link it</button>`,
          )
        }
        ${problemNote(keys.problem)}${h(YourKey, { token })}
      </div>
    </section>`;
}

/** @param {{token: string}} props */
function YourKey({ token }) {
  const [shown, setShown] = useState(false);
  const { run, done: replaced, problem } = useAction();
  const replace = () =>
    run(async () => {
      become(await ask((client) => client.rotateToken()));
      await refreshAccount(); // the other keys work until the new one is first used
    });
  return html`${setting("This device's key", "For a program. Whoever has it can play as you.", [
    html`<button class="button" onClick=${() => setShown(!shown)}>${shown ? "Hide" : "Show"} my key</button>`,
    shown && h(CopyField, { label: "Your key", text: token, action: "Copy" }),
  ])}
  ${setting("Replace the key", "Signs out every other device and program.", [
    confirm({ label: "Replace my key", question: "Yes, replace it", onConfirm: replace }),
    replaced && html`<p class="gain" role="status">Replaced. The old key no longer works.</p>`,
    problemNote(problem),
  ])}
  ${setting("Play as someone else", "", html`<a class="button" href="/me?next=/me">Sign in</a>`)}`;
}
