// The moderators' console. The server checks every request, so this page only decides what to draw.
import { HandedLink } from "../account/link.js";
import { useAnswer, useTitle } from "../hooks.js";
import { Choice } from "../parts/controls.js";
import { DeadEnd } from "../parts/notices.js";
import { useSignInLink } from "../router.js";
import { server } from "../server.js";
import { h, html, useState } from "../ui.js";
import { ago, counted } from "../words.js";
import { Tables, Tournaments } from "./games.js";
import { MemberPage, Members } from "./members.js";
import { Deed, acts, useList } from "./parts.js";
import { Log, Reports } from "./records.js";

/** @import { ServerState, SignupCode } from "../../sdk/types.js" */

function Queue() {
  const [closed, onChange] = useState(false);
  return html`<div>${h(Choice, {
    label: "Which",
    options: [
      [false, "Open"],
      [true, "Closed"],
    ],
    value: closed,
    onChange,
  })}</div>
    ${h(Reports, { closed })}`;
}

function Games() {
  const [kind, onChange] = useState(/** @type {"playing" | "waiting" | "ended" | "tournaments"} */ ("playing"));
  /** @type {[string, string][]} */
  const options = [
    ["playing", "In play"],
    ["waiting", "Waiting"],
    ["ended", "Ended"],
    ["tournaments", "Tournaments"],
  ];
  return html`<div>${h(Choice, { label: "Which", options, value: kind, onChange })}</div>
    ${kind === "tournaments" ? h(Tournaments, {}) : h(Tables, { status: kind })}`;
}

function SignUp() {
  const [made, setMade] = useState(/** @type {SignupCode | null} */ (null));
  const uses = html`<label>For how many people<input type="number" name="uses" min="1" max="100000" defaultValue="1" required /></label>`;
  const list = useList({
    page: async (client, after) => {
      const { codes, cursor } = await client.signupCodes({ cursor: after });
      return { items: codes, cursor };
    },
    show: ({ id, at, uses }) => html`<div class="cluster spread">
      <p>${counted(uses, "use")} left <span class="fine">made ${ago(at)}</span></p>
      ${h(Deed, { label: "End it", fields: null, send: (client) => client.revokeSignupCode(id).then(() => id === made?.id && setMade(null)) })}
    </div>`,
    empty: "No sign-up code works just now.",
  });
  return html`${server.registration === "open" && html`<p class="fine">Registration is open, so nobody needs a code.</p>`}
    <div class="cluster">
      ${h(Deed, { label: "Make a sign-up link", fields: uses, send: async (client, { uses }) => setMade(await client.createSignupCode(Number(uses))) })}
    </div>
    ${made?.url && h(HandedLink, { url: made.url, label: "Sign-up link", note: `It is shown only now. Its code is ${made.code}.` })}
    ${list}`;
}

/** @type {[string, string, (props: {}) => any][]} */
const TABS = [
  ["reports", "Reports", Queue],
  ["players", "Players", Members],
  ["games", "Games", Games],
  ["sign-up", "Sign-up", SignUp],
  ["log", "Log", Log],
];

/** @param {ServerState} state */
const glance = ({ nodes, online, playing, waiting, backlog, archive_up }) => html`<dl class="panel glance">
  ${[
    ["Nodes", nodes],
    ["Online", online],
    ["In play", playing],
    ["Waiting", waiting],
    ["Backlog", archive_up ? backlog : html`<span class="loss">${backlog}: archive away</span>`],
  ].map(([title, value]) => html`<div><dt class="fine">${title}</dt><dd class="display">${value}</dd></div>`)}
</dl>`;

export function AdminPage() {
  useTitle("Console");
  const { latest: state, problem } = useAnswer((client) => client.serverState(), [acts.use()], { every: 5000 });
  const signInLink = useSignInLink();
  const query = new URLSearchParams(location.search);
  const player = query.get("player");
  const [shown, title, Panel] = TABS.find(([name]) => name === query.get("tab")) ?? TABS[player ? 1 : 0];
  if (problem && !state) {
    return html`${h(DeadEnd, { title: "The moderators' console", text: problem })}<p class="colophon"><a href=${signInLink}>Sign in</a></p>`;
  }
  return (
    state &&
    html`<div class="page narrow console">
      <h1>Console</h1>
      ${glance(state)}
      <nav class="cluster" aria-label="Console">
        ${TABS.map(
          ([name, text]) => html`<a class="button slim ${name === shown ? "primary" : ""}" href="/admin?tab=${name}"
            aria-current=${name === shown ? "page" : undefined}>${text}${name === "reports" && state.open_reports > 0 && ` (${state.open_reports})`}</a>`,
        )}
      </nav>
      ${player ? h(MemberPage, { id: player }) : html`<section class="panel stack" aria-label=${title}>${h(Panel, {})}</section>`}
    </div>`
  );
}
