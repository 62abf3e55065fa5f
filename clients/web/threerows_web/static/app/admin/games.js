// Tables and tournaments, private ones too.
import { gameFor } from "../games/index.js";
import { h, html } from "../ui.js";
import { ago, listed, seatNames } from "../words.js";
import { Deed, field, reasonField, useList } from "./parts.js";

/** @import { Status, Summary, TournamentSummary } from "../../sdk/types.js" */

/** @param {Summary | TournamentSummary} view */
function gameLine(view) {
  const isTable = "table" in view;
  const [id, title] = isTable ? [view.table, view.title] : [view.tournament, view.name];
  const heading = isTable ? listed(seatNames(view).filter(Boolean)) || "An empty table" : title;
  const details = [
    isTable && title,
    gameFor(view.game)?.name,
    view.status,
    view.private && "private",
    ago(view.created),
  ];
  const renaming = [field("title", isTable ? "New title" : "New name", 80), reasonField()];
  return html`<div>
      <a class="name" href=${isTable ? `/t/${id}` : `/tournaments/${id}`}><bdi>${heading}</bdi></a>
      <p class="fine name"><bdi>${details.filter(Boolean).join(" · ")}</bdi></p>
    </div>
    ${
      (title || view.status !== "ended") &&
      html`<div class="cluster">
        ${title && h(Deed, { label: isTable ? "Replace the title" : "Replace the name", fields: renaming, send: (client, { title, reason }) => client.retitle(id, title, { reason }) })}
        ${view.status !== "ended" && h(Deed, { label: "End it", fields: reasonField(), send: (client, why) => client.endGame(id, why) })}
      </div>`
    }`;
}

/** @param {{player?: string, status?: Status}} filter */
export function Tables(filter) {
  return useList(
    {
      page: async (client, after) => {
        const { tables, cursor } = await client.tables({ ...filter, all: true, cursor: after });
        return { items: tables, cursor };
      },
      show: gameLine,
      empty: "No tables.",
    },
    filter,
  );
}

export function Tournaments() {
  return useList({
    page: async (client, after) => {
      const { tournaments, cursor } = await client.tournaments({ all: true, cursor: after });
      return { items: tournaments, cursor };
    },
    show: gameLine,
    empty: "No tournaments.",
  });
}
