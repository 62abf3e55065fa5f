// The lobby's way to strangers: a table size, and how many wait at each.
import { useAction, useAnswer, useKeys } from "../hooks.js";
import { ask } from "../identity.js";
import { problemNote } from "../parts/notices.js";
import { navigate } from "../router.js";
import { quickMatch } from "../table/opening.js";
import { html, useEffect, useId, useState } from "../ui.js";
import { ownTables } from "./own-tables.js";

/** @import { QueueLength } from "../../sdk/types.js" */

/** A hook: every game's queues. */
export const useQueues = () => useAnswer((client) => client.queues(), [], { every: 5000 }).latest;

/** Goes straight to a game of one size, and otherwise asks. @param {{game: string, queues?: readonly QueueLength[]}} props */
export function QuickMatch({ game, queues = [] }) {
  const { run, busy, problem } = useAction();
  const [choosing, setChoosing] = useState(false);
  useKeys(choosing ? { Escape: () => setChoosing(false) } : {});
  const seeking = ownTables.use().filter(({ view }) => view.game === game && view.queue && view.status === "waiting");
  const sizes = queues
    .filter((queue) => queue.game === game)
    .map(({ seats, people }) => ({
      seats,
      others: people - Number(seeking.some(({ view }) => view.seats.length === seats)),
    }));
  const seek = (/** @type {number} */ seats) =>
    quickMatch(game, seats)
      .then((table) => navigate(`/t/${table}`))
      .finally(() => setChoosing(false));
  const own = useId();
  useEffect(() => {
    const close = (/** @type {Event} */ { target }) =>
      target instanceof Element && !target.closest(`[data-sizes="${own}"]`) && setChoosing(false);
    addEventListener("pointerdown", close);
    return () => removeEventListener("pointerdown", close);
  }, []);
  const waiting = sizes.reduce((sum, { others }) => sum + Math.max(0, others), 0);
  const asks = sizes.length > 1;
  // The sizes may not have come yet.
  const press = async () => {
    const known = sizes.length
      ? sizes
      : (await ask((client) => client.queues())).filter((queue) => queue.game === game);
    if (known.length > 1) setChoosing(!choosing);
    else await seek(known[0].seats);
  };
  return html`
    <button class="button slim" data-sizes=${own} aria-disabled=${busy} aria-expanded=${asks ? choosing : undefined}
      onClick=${() => run(press)}>
      Quick match
    </button>
    ${waiting > 0 && html`<span class="tag seekers">${waiting} waiting for a quick match</span>`}
    ${
      choosing &&
      html`<div class="panel sizes" data-sizes=${own} role="group" aria-label="Table size">
      ${sizes.map(
        ({
          seats,
          others,
        }) => html`<button class="button" aria-disabled=${busy} onClick=${() => run(() => seek(seats))}>
        ${seats} players <span class="fine">${Math.max(0, others)} waiting</span>
      </button>`,
      )}
    </div>`
    }
    ${problemNote(problem)}`;
}
