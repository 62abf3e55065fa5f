// Taking an entrant to their table when a round starts.
import { ThreeRowsError } from "../../sdk/threerows.js";
import { useAction, useTimeout } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { navigate } from "../router.js";
import { sound } from "../sound.js";
import { Store, notesOn } from "../store.js";
import { sitDown } from "../table/opening.js";
import { useEffect } from "../ui.js";

/** @import { TournamentView } from "../../sdk/types.js" */

const inView = new Store(!document.hidden);
document.addEventListener("visibilitychange", () => inView.set(!document.hidden));

/** The tables that this tab has gone to, so that Back is not a trap even where the seat was refused. */
const visited = new Set();

/**
 * A hook: the player's table in this round, while it is open. After `delay` milliseconds they are seated and taken
 * there, once. That waits until the tab is in view, since sitting down starts their clock.
 * @param {TournamentView | undefined} view @param {number} delay @param {string} [here] The table on screen, if any.
 */
export function useOwnTable(view, delay, here) {
  const player = useIdentity().player?.id ?? "";
  const pairings = view?.status === "playing" ? view.pairings : [];
  const table = pairings.find(({ players, points }) => !points && players.includes(player))?.table;
  const playing = view?.standings.some((line) => line.player === player && !line.withdrawn);
  const due = Boolean(table && playing && table !== here && !visited.has(table) && !notesOn(table).joined);
  const { run, problem } = useAction();
  const go = () =>
    run(async () => {
      if (!table) return;
      // Whatever the table refuses (the seat is theirs already, or it is too late), its own page explains.
      await sitDown(table).catch((error) => {
        if (!(error instanceof ThreeRowsError) || error.retry) throw error;
      });
      visited.add(table);
      navigate(`/t/${table}`);
    });
  useEffect(() => void (due && sound("turn")), [table]);
  useTimeout(inView.use() && due ? go : null, delay, table);
  return { table, due, go, problem };
}
