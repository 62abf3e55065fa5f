import { useGameChoice } from "../games/choice.js";
import { usePages, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Challenge, ratingOf } from "../matchmaking/challenge.js";
import { Choice } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { useQuery } from "../router.js";
import { classes, h, html } from "../ui.js";
import { signed } from "../words.js";
import { periodChoice } from "./period.js";

/** @import { Client } from "../../sdk/threerows.js" */

export function LeaderboardPage() {
  useTitle("Leaderboard");
  const [game, gameChoice] = useGameChoice();
  const [query, change] = useQuery();
  const program = query.get("program") === "true";
  const { span, problem, choice, dates } = periodChoice(query, change);
  const kind = h(Choice, {
    label: "Who",
    options: [
      [false, "People"],
      [true, "Programs"],
    ],
    value: program,
    onChange: (program) => change({ program: program || null }),
  });
  const board = span ? standings(game.id, program, span) : ratings(game.id, program);
  return html`<div class="page narrow">
    <div class="cluster spread"><h1>Leaderboard</h1>${gameChoice}</div>
    <div class="cluster spread">${choice}${kind}</div>
    ${dates}
    ${problem ? problemNote(problem) : h(Board, { key: JSON.stringify([game.id, program, span]), game: game.id, ...board })}
    <p class="fine">${board.about}</p>
  </div>`;
}

/**
 * @typedef {object} BoardKind
 * @property {(client: Client, cursor: string | null) => Promise<{players: readonly any[], cursor: string | null}>} page
 * @property {string[]} titles
 * @property {(line: any) => unknown[]} cells
 * @property {string} empty
 * @property {string} about
 */

/** @param {string} game @param {boolean} program @returns {BoardKind} */
const ratings = (game, program) => ({
  page: (client, cursor) => client.leaderboard(game, { cursor, program }),
  titles: ["Rating", "Won", "Played"],
  cells: ({ record }) => [
    html`<b>${ratingOf(record)}</b> <span class="fine">±${record.deviation}</span>`,
    record.rated_won,
    record.rated,
  ],
  empty: program ? "No program is rated yet." : "Nobody is rated yet. Play a quick match!",
  about: `Only rated games count here: quick matches, and tables made as rated. The ± figure is how far off a rating may
    still be. One with a question mark is provisional, and is listed after the others until it has 10 games against 3
    opponents.`,
});

/** @param {string} game @param {boolean} program @param {{since?: number, until?: number}} span @returns {BoardKind} */
const standings = (game, program, span) => ({
  page: (client, cursor) => client.standings(game, { cursor, program, ...span }),
  titles: ["Won–drawn–lost", "Played", "Score"],
  cells: ({ won, drawn, lost, played, score }) => [html`<b>${won}</b>–${drawn}–${lost}`, played, signed(score)],
  empty: `No ${program ? "program" : "player"} finished a public match in that time.`,
  about: `Every public match without built-in bots counts here, rated or not, on the day that it ended in your time zone.
    Players are in order of wins and half their draws, and then of the points that they scored.`,
});

/** @param {BoardKind & {game: string}} props */
function Board({ game, page, titles, cells, empty }) {
  const { player } = useIdentity();
  const { items, more, problem } = usePages(async (client, after) => {
    const { players, cursor } = await page(client, after);
    return { items: players, cursor };
  });
  const lines = items?.map((line) => {
    const { id, name, place } = line;
    return html`<tr class=${classes(id === player?.id && "own")}>
      <td class="quiet">${place}</td>
      <th scope="row"><div><a class="name" href="/p/${id}"><bdi>${name}</bdi></a>${h(Challenge, { id, name, game })}</div></th>
      ${cells(line).map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  });
  return html`<section class="panel">
    ${
      lines?.length
        ? html`<table class="leaders">
          <thead>
            <tr>${["#", "Player", ...titles].map((title) => html`<th scope="col">${title}</th>`)}</tr>
          </thead>
          <tbody>${lines}</tbody>
        </table>`
        : !problem && html`<p class="empty">${lines ? empty : "Loading…"}</p>`
    }
    ${problemNote(problem)}${more && html`<button class="button slim bare" onClick=${more}>Show more</button>`}
  </section>`;
}
