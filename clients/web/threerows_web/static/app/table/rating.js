// What a rated match has done to the viewer's rating.
import { useAnswer, useTimeout } from "../hooks.js";
import { playerId } from "../identity.js";
import { html, useState } from "../ui.js";
import { signed, tone } from "../words.js";

/** @import { View } from "../../sdk/types.js" */

/** A result is rated a moment after its end. */
const SETTLING_TIME = 15_000;

/** Shown while this is the viewer's latest rated match of the game. @param {{view: View, now: number}} props */
export function RatingChange({ view: { table, game, seat, seats, ended }, now }) {
  const [settling, setSettling] = useState(now - (ended ?? 0) < SETTLING_TIME);
  useTimeout(() => setSettling(false), SETTLING_TIME, table);
  const { latest: rating } = useAnswer(
    async (client) => {
      const { tables } = await client.tables({
        game,
        mine: true,
        rated: true,
        status: "ended",
        order: "ended",
        limit: 1,
      });
      if (tables[0]?.table !== table) return null;
      return (await client.player(playerId())).records.find((record) => record.game === game)?.rating;
    },
    [table, settling],
    { every: settling ? 1500 : undefined },
  );
  const before = seats[seat ?? 0]?.skill?.rating;
  if (!rating || !before) return null;
  return html`<p role="status">Your rating: ${before} → <b>${rating}</b> <b class=${tone(rating - before)}>${signed(rating - before)}</b></p>`;
}
