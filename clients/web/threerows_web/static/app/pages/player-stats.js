// How well a player does at each game.
import { gameFor } from "../games/index.js";
import { useAnswer } from "../hooks.js";
import { Choice } from "../parts/controls.js";
import { LineChart } from "../parts/line-chart.js";
import { problemNote } from "../parts/notices.js";
import { h, html, useState } from "../ui.js";
import { counted, percent, signed, spelled } from "../words.js";

/** @import { Profile, Stats } from "../../sdk/types.js" */

const DAY = 86_400_000;
/** @type {[number, string][]} */
const SPANS = [
  [0, "All time"],
  [30, "30 days"],
  [7, "7 days"],
];

/** @param {{profile: Profile}} props */
export function PlayerStats({ profile: { id, records } }) {
  const played = records.filter((record) => record.played).sort((a, b) => b.played - a.played);
  const [game, setGame] = useState(played.at(0)?.game);
  const [days, setDays] = useState(0);
  const { latest: stats, problem } = useAnswer(
    game ? (client) => client.stats(id, game, { since: days ? Date.now() - days * DAY : null }) : null,
    [id, game, days],
  );
  if (!game) return null;
  /** @type {[string, string][]} */
  const options = played.map(({ game }) => [game, gameFor(game)?.name ?? game]);
  return html`<section class="panel stack" aria-label="Statistics">
    <div class="cluster spread">
      ${options.length > 1 ? h(Choice, { label: "Game", options, value: game, onChange: setGame }) : html`<h2>${options[0][1]}</h2>`}
      ${h(Choice, { label: "Period", options: SPANS, value: days, onChange: setDays })}
    </div>
    ${problemNote(problem) ?? (stats && figures(stats))}
  </section>`;
}

/** @param {Stats} stats */
function figures({ hands, points_per_hand: mean, margin, rates, ratings }) {
  if (mean === null) return html`<p class="empty">No hands to count.</p>`;
  const day = (/** @type {number} */ place) =>
    new Date(ratings.at(place)?.ended ?? 0).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const lines = [{ name: "Rating", values: ratings.map(({ rating }) => rating) }];
  return html`<dl class="figures">
      <div>
        <dt>Points a hand, over ${counted(hands, "hand")}</dt>
        <dd>${signed(mean, 2)}${margin !== null && html` <span class="fine" title="95% margin">± ${margin.toFixed(2)}</span>`}</dd>
      </div>
      ${Object.entries(rates).map(
        ([name, rate]) =>
          html`<div><dt>${spelled(name)}</dt><dd>${name === "royalties" ? rate.toFixed(2) : percent(rate)}</dd></div>`,
      )}
    </dl>
    ${ratings.length > 1 && html`<h3>Rating, match by match</h3>${h(LineChart, { lines, ends: [day(0), day(-1)], format: String })}`}`;
}
