// What a tournament adds to the page of one of its tables.
import { useIdentity } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { html } from "../ui.js";
import { counted } from "../words.js";
import { useTournament } from "./following.js";
import { useOwnTable } from "./seating.js";
import { afterBreak, ordinal, pointsText, progress } from "./wording.js";

/** The last table of a round starts the next, so its players get a moment to look at their showdown. */
const PAUSE = 8000;

/** `busy` hides it from a player in mid-game. @param {{tournament: string, table: string, busy: boolean}} props */
export function TournamentBar({ tournament, table, busy }) {
  const { player } = useIdentity();
  const { view } = useTournament(tournament);
  const own = useOwnTable(view, Math.min(PAUSE, (view?.show_seconds ?? 0) * 250), table);
  const line = view?.standings.find((each) => each.player === player?.id);
  const open = view?.pairings.filter(({ points }) => !points).length ?? 0;
  const next = own.table && own.table !== table;
  let news = view ? progress(view) : "";
  if (own.due) news = `Round ${view?.round} is starting. You go to your table in a moment.`;
  else if (view?.on_break) news = afterBreak(view);
  else if (view?.status === "playing" && line && !own.table && open) news += ` · waiting for ${counted(open, "table")}`;
  if (busy) return null;
  return html`<nav class="tournament-bar" aria-label="Tournament">
    <a class="name" href="/tournaments/${tournament}"><bdi>${view?.name ?? "Tournament"}</bdi></a>
    <span class="fine" role="status">${news}</span>
    ${line?.placed && !own.table && html`<span class="fine">You are ${ordinal(line.place)}, on ${pointsText(line.points)}</span>`}
    ${next && html`<button class="button slim primary" onClick=${own.go}>Go to your table</button>`}
    ${problemNote(own.problem)}
  </nav>`;
}
