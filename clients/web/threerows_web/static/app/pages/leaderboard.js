import { useGameChoice } from "../games/choice.js";
import { usePages, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Challenge, ratingOf } from "../matchmaking/challenge.js";
import { Choice } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { classes, h, html } from "../ui.js";

export function LeaderboardPage() {
  useTitle("Leaderboard");
  const [game, gameChoice] = useGameChoice();
  const [query, change] = useQuery();
  const program = query.get("program") === "true";
  const kind = h(Choice, {
    label: "Who",
    options: [
      [false, "People"],
      [true, "Programs"],
    ],
    value: program,
    onChange: (program) => change({ program: program || null }),
  });
  return html`<div class="page narrow">
    <div class="cluster spread"><h1>Leaderboard</h1>${gameChoice}</div>
    <div>${kind}</div>
    ${h(Leaders, { key: `${game.id} ${program}`, game: game.id, program })}
    <p class="fine">
      Only rated games count here: quick matches, and tables made as rated. The ± figure is how far off a rating may
      still be. One with a question mark is provisional, and is listed after the others until it has 10 games against 3
      opponents.
    </p>
  </div>`;
}

/** @param {{game: string, program: boolean}} props */
function Leaders({ game, program }) {
  const { player } = useIdentity();
  const { items, more, problem } = usePages(async (client, cursor) => {
    const page = await client.leaderboard(game, { cursor, program });
    return { items: page.players, cursor: page.cursor };
  });
  const lines = items?.map(
    ({ id, name, record, place }) => html`<tr class=${classes(id === player?.id && "own")}>
      <td class="quiet">${place}</td>
      <th scope="row"><div><a class="name" href="/p/${id}"><bdi>${name}</bdi></a>${h(Challenge, { id, name, game })}</div></th>
      <td><b>${ratingOf(record)}</b> <span class="fine">±${record.deviation}</span></td>
      <td>${record.rated_won}</td>
      <td>${record.rated}</td>
    </tr>`,
  );
  const empty = program ? "No program is rated yet." : "Nobody is rated yet. Play a quick match!";
  return html`<section class="panel">
    ${
      lines?.length
        ? html`<table class="leaders">
          <thead>
            <tr>${["#", "Player", "Rating", "Won", "Played"].map((title) => html`<th scope="col">${title}</th>`)}</tr>
          </thead>
          <tbody>${lines}</tbody>
        </table>`
        : !problem && html`<p class="empty">${lines ? empty : "Loading…"}</p>`
    }
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}
  </section>`;
}
