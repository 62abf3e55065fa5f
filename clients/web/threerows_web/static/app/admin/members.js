// Finding a player, and all that can be seen and done about one.
import { HandedLink } from "../account/link.js";
import { useAnswer, useTimeout } from "../hooks.js";
import { Choice } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { h, html, typed, useState } from "../ui.js";
import { ago, counted, moment } from "../words.js";
import { Tables } from "./games.js";
import { Deed, acts, field, person, reasonField, useList } from "./parts.js";
import { Log, Reports } from "./records.js";

/** @import { Member, SignInLink } from "../../sdk/types.js" */

const HOUR = 3_600_000;
const TERMS = [
  ["An hour", 1],
  ["A day", 24],
  ["A week", 168],
  ["30 days", 720],
  ["For good", 0],
];

/** @param {Member} member */
const tagsOf = ({ id, moderator, program, deleted, ban, voided }) =>
  [
    `#${id.slice(0, 4)}`,
    moderator && "Moderator",
    program && "Program",
    deleted && "Deleted",
    ban && (ban.until ? `Banned until ${moment(ban.until)}` : "Banned for good"),
    voided && "Results voided",
  ]
    .filter(Boolean)
    .map((tag) => html` <span class="tag">${tag}</span>`);

export function Members() {
  const [query, change] = useQuery();
  const [q, banned] = [query.get("q") ?? "", query.has("banned")];
  const [asked, setAsked] = useState(q);
  useTimeout(() => setAsked(q), 250, q);
  const list = useList(
    {
      page: async (client, after) => {
        const { players, cursor } = await client.members(asked, { banned: banned || undefined, cursor: after });
        return { items: players, cursor };
      },
      show: (member) => html`<div>
        <p>${person(member.id, member.name)}${tagsOf(member)}</p>
        <p class="fine name">Joined ${ago(member.created)}${member.ban?.reason && html` · <bdi>${member.ban.reason}</bdi>`}</p>
      </div>`,
      empty: "Nobody.",
    },
    asked,
    banned,
  );
  return html`<div class="cluster spread">
      <input type="search" aria-label="Name or id" placeholder="Name or id" maxlength="80" value=${q}
        onInput=${(/** @type {Event} */ event) => change({ q: typed(event) || null })} />
      ${h(Choice, {
        label: "Who",
        options: [
          [false, "Everyone"],
          [true, "Banned"],
        ],
        value: banned,
        onChange: (on) => change({ banned: on || null }),
      })}
    </div>
    ${list}`;
}

/** @param {{id: string}} props */
export function MemberPage({ id }) {
  const { latest: member, problem } = useAnswer((client) => client.member(id), [id, acts.use()]);
  const [link, setLink] = useState(/** @type {SignInLink | null} */ (null));
  if (!member) return problemNote(problem);
  const banning = html`${field("reason", "Reason, which they are told", 280)}
    <label>For how long<select name="hours">${TERMS.map(([text, hours]) => html`<option value=${hours} selected=${hours === 24}>${text}</option>`)}</select></label>
    <label class="tick"><input type="checkbox" name="void" />Void their rated results</label>`;
  const deeds = [
    h(Deed, {
      label: member.ban ? "Change the ban" : "Ban",
      fields: banning,
      send: (client, values) => {
        const until = Number(values.hours) ? Date.now() + Number(values.hours) * HOUR : null;
        return client.ban(id, values.reason, { until, void: "void" in values });
      },
    }),
    (member.ban || member.voided) &&
      h(Deed, {
        label: member.ban ? "Lift the ban" : "Count their results again",
        fields: member.voided && html`<p class="fine">Their voided results will count again.</p>`,
        send: (client) => client.liftBan(id),
      }),
    !member.deleted && [
      h(Deed, {
        label: "Rename",
        fields: [field("name", "New name, in old games too", 40), reasonField()],
        send: (client, { name, reason }) => client.renameMember(id, name, { reason }),
      }),
      h(Deed, {
        label: "Make a sign-in link",
        fields: html`<p class="fine">Whoever opens it is this player, so be sure who asks. It is logged, and they are told.</p>`,
        send: async (client) => setLink(await client.helpSignIn(id)),
      }),
    ],
  ];
  const ways = [
    counted(member.tokens.length, "device"),
    counted(member.passkeys, "passkey"),
    member.sso && "single sign-on",
  ];
  const panel = (/** @type {string} */ title, /** @type {unknown} */ content) =>
    html`<section class="panel stack" aria-label=${title}><h2>${title}</h2>${content}</section>`;
  return html`<section class="panel stack" aria-label="Player">
      <h2 class="name"><a href="/p/${id}"><bdi>${member.name}</bdi></a>${tagsOf(member)}</h2>
      <p class="fine name">Joined ${moment(member.created)} · <code>${id}</code>${member.ban?.reason && html` · <bdi>${member.ban.reason}</bdi>`}</p>
      ${member.moderator ? html`<p class="fine">Only the operator can act on a moderator.</p>` : html`<div class="cluster">${deeds}</div>`}
      ${link && h(HandedLink, { url: link.url, label: "Sign-in link", note: "Good once, for a day. Give it to this player alone." })}
    </section>
    ${panel(
      "Devices",
      html`<p class="fine">${ways.filter(Boolean).join(" · ")}</p>
      <ul>${member.tokens.map(({ label, last_used }) => html`<li class="name"><bdi>${label || "Unnamed"}</bdi> <span class="fine">last used ${ago(last_used)}</span></li>`)}</ul>`,
    )}
    ${panel("Reports", h(Reports, { player: id }))}${panel("Bans and other acts", h(Log, { player: id }))}
    ${panel("Games", h(Tables, { player: id }))}`;
}
