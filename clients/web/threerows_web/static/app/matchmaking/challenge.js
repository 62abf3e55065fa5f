// Challenging someone, and who can be challenged just now.
import { GAMES } from "../games/index.js";
import { useAnswer } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { h, html, useState } from "../ui.js";

/** @import { Record } from "../../sdk/types.js" */

const REFRESH = { every: 10_000 };
const FIRST_SHOWN = 6;
const MOST_SHOWN = 100;

/** @param {boolean | undefined} program */
export const programMark = (program) => program && html` <span class="tag">Program</span>`;

/** With a question mark while it is provisional. @param {Pick<Record, "rating" | "provisional">} record */
export const ratingOf = ({ rating, provisional }) =>
  rating === null ? "Unrated" : `${rating}${provisional ? "?" : ""}`;

/** Leads to the form. @param {{id: string, name: string, game: string, class?: string}} props */
export function Challenge({ id, name, game, class: look = "slim" }) {
  if (useIdentity().player?.id === id) return null;
  const query = new URLSearchParams({ game, invite: id, clock: "60" });
  return html`<a class="button ${look}" href="/new?${query}" aria-label="Challenge ${name}">Challenge</a>`;
}

/** The players who are online and take challenges. It shows nothing while there are none. */
export function Available() {
  const { player } = useIdentity();
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const { latest = [] } = useAnswer(
    (client) =>
      Promise.all(GAMES.map(({ id }) => client.availablePlayers(id, { limit: Math.min(MOST_SHOWN, limit + 1) }))),
    [limit],
    REFRESH,
  );
  const profiles = new Map(latest.flatMap((page) => page.players).map((profile) => [profile.id, profile]));
  profiles.delete(player?.id ?? "");
  if (!profiles.size) return null;

  const lines = [...profiles.values()].slice(0, limit).map(({ id, name, program, records }) => {
    const games = GAMES.filter((_, place) => latest[place].players.some((profile) => profile.id === id));
    const rated = records.filter((record) => record.rated && games.some((game) => game.id === record.game));
    const described = games.map((game) => {
      const record = rated.find((record) => record.game === game.id);
      return record ? `${game.name} ${ratingOf(record)}` : games.length < GAMES.length && game.name;
    });
    return html`<li key=${id}>
      <div>
        <a class="name" href="/p/${id}"><bdi>${name}</bdi></a>${programMark(program)}
        <p class="fine">${described.filter(Boolean).join(" · ") || "Any game"}</p>
      </div>
      ${h(Challenge, { id, name, game: games[0].id })}
    </li>`;
  });
  const more = limit < MOST_SHOWN && (profiles.size > limit || latest.some((page) => page.cursor));
  return html`<section class="panel" aria-label="Ready for a challenge">
    <h2>Ready for a challenge</h2>
    <ul class="available">${lines}</ul>
    ${more && html`<button class="button slim bare" onClick=${() => setLimit(limit * 4)}>Show more</button>`}
  </section>`;
}
