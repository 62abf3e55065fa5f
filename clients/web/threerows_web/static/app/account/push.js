// Being told while away, by Web Push.
import { ThreeRowsError } from "../../sdk/threerows.js";
import { useAction } from "../hooks.js";
import { ask, playerId, pushedTo } from "../identity.js";
import { Switch, setting } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { h, html } from "../ui.js";

const WORKER = "/static/worker.js";

async function start() {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new ThreeRowsError(
      "not_offered",
      "This browser blocks notifications from this site. Allow them in its settings.",
    );
  }
  await stop(); // one made with another key would be refused
  const registration = await navigator.serviceWorker.register(WORKER);
  const starting = registration.installing ?? registration.waiting;
  if (starting && !registration.active) {
    await new Promise((done) =>
      starting.addEventListener("statechange", () => /^(activated|redundant)$/.test(starting.state) && done(null)),
    );
  }
  await ask(async (client) => {
    const options = { userVisibleOnly: true, applicationServerKey: await client.pushKey() };
    const subscription = await registration.pushManager.subscribe(options).catch(() => {
      throw new ThreeRowsError("not_offered", "This browser could not reach its push service.");
    });
    const { endpoint = "", keys = {} } = subscription.toJSON();
    await client.subscribeToPush({ endpoint, p256dh: keys.p256dh, auth: keys.auth });
  });
  pushedTo.set(playerId());
}

/** The server forgets a subscription once its push service says that it has ended. */
export async function stop() {
  const registration = await navigator.serviceWorker.getRegistration(WORKER);
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
  pushedTo.set("");
}

export function Pushing() {
  const { run, problem } = useAction();
  const possible = "PushManager" in window && isSecureContext;
  const value = pushedTo.use() === playerId() && possible && Notification.permission === "granted";
  const turnOff = () => stop().then(() => ask((client) => client.unsubscribeFromPush()));
  const control =
    possible && h(Switch, { label: "Tell me while I am away", value, onChange: (on) => run(on ? start : turnOff) });
  const note = possible
    ? "Of a challenge, a round, a game that starts, and my turn in a slow game."
    : "This needs an https:// address. On an iPhone, first add the site to the Home Screen.";
  return html`<section class="panel" aria-label="Notifications">
    <h2>Notifications</h2>
    <div>${setting("Tell me while I am away", note, control)}</div>
    ${problemNote(problem)}
  </section>`;
}
