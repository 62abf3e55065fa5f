// Reports, and the log of what moderators did.
import { useAction } from "../hooks.js";
import { h, html } from "../ui.js";
import { ago, moment } from "../words.js";
import { Deed, act, person, place, quotedChat, reasonField, useList } from "./parts.js";

/** @import { ChatLine } from "../../sdk/types.js" */

/** @type {Record<string, string>} */
const VERBS = {
  ban: "banned",
  lift_ban: "lifted the ban on",
  rename: "renamed",
  grant: "made a moderator of",
  revoke: "took the moderator's powers from",
  sign_in_link: "made a sign-in link for",
  close_report: "closed a report about",
  delete_line: "deleted a line by",
  retitle: "replaced the title of a game hosted by",
  end: "ended a game",
  signup_code: "made a sign-up code",
  revoke_signup_code: "ended a sign-up code",
};

/** @param {{game: string, line: ChatLine}} props */
function DeleteLine({ game, line }) {
  const { run, problem } = useAction();
  const remove = () => run(() => act((client) => client.deleteLine(game, line.player, line.id)));
  return html`<span class="line-actions fine">${problem} <button onClick=${remove}>Delete</button></span>`;
}

/** @param {{player?: string, closed?: boolean}} filter */
export function Reports(filter) {
  return useList(
    {
      page: async (client, after) => {
        const { reports, names, cursor } = await client.reports({ ...filter, cursor: after });
        return { items: reports.map((report) => ({ ...report, names })), cursor };
      },
      show: ({ id, at, by, player, text, chat, closed, names, ...where }) => html`
        <p>${person(by, names[by])} reported ${person(player, names[player])} <span class="fine">${ago(at)}${place(where)}</span></p>
        <p class="name"><bdi>${text}</bdi></p>
        ${quotedChat(chat, player, (line) => !closed && h(DeleteLine, { game: where.table ?? where.tournament ?? "", line }))}
        <div class="cluster">
          ${closed ? html`<span class="tag">Closed</span>` : h(Deed, { label: "Close", fields: reasonField(), send: (client, why) => client.closeReport(id, why) })}
        </div>`,
      empty: filter.closed === false ? "No report is waiting." : "No reports.",
    },
    filter,
  );
}

/** @param {{player?: string}} filter */
export function Log(filter) {
  return useList(
    {
      page: async (client, after) => {
        const { actions, names, cursor } = await client.moderationLog({ ...filter, cursor: after });
        return { items: actions.map((action) => ({ ...action, names })), cursor };
      },
      show: ({ at, by, action, player, reason, detail, until, chat, names, ...where }) => html`
        <div>
          <p>
            ${by ? person(by, names[by]) : "The operator"} ${VERBS[action] ?? action} ${player && person(player, names[player])}
            ${until && ` until ${moment(until)}`}${detail && action !== "close_report" && html` (<bdi>${detail}</bdi>)`}
          </p>
          <p class="fine name">${moment(at)}${place(where)}${reason && html` · <bdi>${reason}</bdi>`}</p>
        </div>
        ${quotedChat(chat, null)}`,
      empty: "Nothing has been done yet.",
    },
    filter,
  );
}
