import { useGameChoice } from "../games/choice.js";
import { usePages, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { classes, h, html } from "../ui.js";

export function LeaderboardPage() {
  useTitle("Leaderboard");
  const [game, gameChoice] = useGameChoice();
  return html`<div class="page narrow">
    <div class="cluster spread"><h1>Leaderboard</h1>${gameChoice}</div>
    ${h(Leaders, { key: game.id, game: game.id })}
    <p class="fine">Only quick matches between people are rated. The ± figure is how far off a rating may still be.</p>
  </div>`;
}

/** @param {{game: string}} props */
function Leaders({ game }) {
  const { player } = useIdentity();
  const { items, more, problem } = usePages(async (client, cursor) => {
    const page = await client.leaderboard(game, { cursor });
    return { items: page.players, cursor: page.cursor };
  });
  const lines = items?.map(
    ({ id, name, record }, place) => html`<tr class=${classes(id === player?.id && "own")}>
      <td class="quiet">${place + 1}</td>
      <th scope="row"><a class="name" href="/p/${id}"><bdi>${name}</bdi></a></th>
      <td><b>${record.rating}</b> <span class="fine">±${record.deviation}</span></td>
      <td>${record.won}</td>
      <td>${record.played}</td>
    </tr>`,
  );
  return html`<section class="panel">
    ${
      lines?.length
        ? html`<table class="leaders">
          <thead>
            <tr>${["#", "Player", "Rating", "Won", "Played"].map((title) => html`<th scope="col">${title}</th>`)}</tr>
          </thead>
          <tbody>${lines}</tbody>
        </table>`
        : !problem && html`<p class="empty">${lines ? "Nobody is rated yet. Play a quick match!" : "Loading…"}</p>`
    }
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}
  </section>`;
}
