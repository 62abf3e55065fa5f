import { usePages, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { h, html } from "../ui.js";
import { ago, counted } from "../words.js";
import { progress, traits } from "./wording.js";

/** @import { Client } from "../../sdk/threerows.js" */

/** @type {Record<string, string>} */
const CALLS = { waiting: "Open", playing: "Watch", ended: "Results" };

export function TournamentsPage() {
  const { player } = useIdentity();
  useTitle("Tournaments");
  return html`<div class="page narrow">
    <div class="cluster spread">
      <h1>Tournaments</h1>
      <a class="button primary" href="/tournaments/new">${icon("plus")}New tournament</a>
    </div>
    <p class="quiet">Rounds, pairings and standings for an evening with friends, a club, or your programs.</p>
    ${player && h(Listing, { key: player.id, title: "Yours", filter: { mine: true } })}
    ${h(Listing, { title: "Open for entries", filter: { status: "waiting" }, empty: "None is open just now." })}
    ${h(Listing, { title: "In play", filter: { status: "playing" } })}
    ${h(Listing, { title: "Finished", filter: { status: "ended" } })}
  </div>`;
}

/** Left out if it is empty and has nothing to say about that. @param {{title: string, filter: Parameters<Client["tournaments"]>[0], empty?: string}} props */
function Listing({ title, filter, empty }) {
  const { items, more, problem } = usePages(async (client, cursor) => {
    const page = await client.tournaments({ ...filter, cursor, limit: 8 });
    return { items: page.tournaments, cursor: page.cursor };
  });
  if (!items?.length && !empty && !problem) return null;
  return html`<section class="panel" aria-label=${title}>
    <h2>${title}</h2>
    ${items?.length === 0 && html`<p class="empty">${empty}</p>`}
    <ul class="table-list">
      ${items?.map(
        (each) => html`<li key=${each.tournament}>
        <a href="/tournaments/${each.tournament}">
          <b class="name"><bdi>${each.name}</bdi></b>
          <span class="fine">${[progress(each), counted(each.entrants, "entrant"), ...traits(each).slice(0, 2), ago(each.ended ?? each.created)].join(" · ")}</span>
          <span class="standing">${CALLS[each.status]}</span>
        </a>
      </li>`,
      )}
    </ul>
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}
  </section>`;
}
