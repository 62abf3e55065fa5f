// What the viewer can do in a tournament: enter, withdraw, go to their table, or run it.
import { useAction } from "../hooks.js";
import { askAsPlayer, useIdentity } from "../identity.js";
import { Choice, Confirm, NameField } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { LEVELS } from "../table/opening.js";
import { h, html, useState } from "../ui.js";
import { counted, duration } from "../words.js";
import { dayAndTime } from "./wording.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { TournamentView } from "../../sdk/types.js" */
/** @import { Level } from "../table/opening.js" */
/** @import { useOwnTable } from "./seating.js" */

/** A hook: `send` gives a command to the tournament, one at a time. @param {TournamentView} view */
export function useCommands({ tournament }) {
  const { run, busy, problem } = useAction();
  /** @param {Parameters<Client["sendToTournament"]>[1]} command */
  const send = (command) => run(() => askAsPlayer((client) => client.sendToTournament(tournament, command)));
  return { send, busy, problem };
}

/** @param {TournamentView} view @param {string} player @param {boolean} playing @param {boolean} open */
function situation(view, player, playing, open) {
  const when = view.starts ? `on ${dayAndTime(view.starts)}` : "when the host says";
  const stay = `Keep this page open and you are taken to your table. You have ${duration(view.show_seconds)} to sit down.`;
  if (view.status === "waiting")
    return playing ? ["You are in", `It starts ${when}. ${stay}`] : ["Would you like to play?", `It starts ${when}.`];
  if (!playing && open) return ["There is still time to join", "You play from the next round."];
  if (!playing) return ["Entries are closed", "Choose a table to watch it."];
  const left = counted(view.pairings.filter(({ points }) => !points).length, "table");
  if (view.round === view.rounds) return ["You have finished", `${left} still to finish.`];
  return [
    view.byes.includes(player) ? "You have a bye this round" : "Waiting for the next round",
    `${left} still to finish. ${stay}`,
  ];
}

/** @param {{view: TournamentView, own: ReturnType<typeof useOwnTable>}} props */
export function Entry({ view, own }) {
  const player = useIdentity().player?.id ?? "";
  const { send, busy, problem } = useCommands(view);
  const line = view.standings.find((each) => each.player === player);
  const playing = Boolean(line && !line.withdrawn);
  const open = view.status === "waiting" || (view.format === "swiss" && view.round !== view.rounds);
  const [heading, text] = own.table
    ? ["Your table is ready", `Round ${view.round}.`]
    : situation(view, player, playing, open);
  const withdraw = {
    label: "Withdraw",
    question: "Really withdraw?",
    class: "bare",
    onConfirm: () => send({ type: "withdraw" }),
  };
  return html`<section class="felt entry" aria-label="Your entry">
    <div role="status"><h2 class="display">${heading}</h2><p class="quiet">${text}</p></div>
    ${open && !playing && h(NameField, {})}
    <div class="cluster">
      ${own.table && html`<button class="button primary" onClick=${own.go}>Go to your table</button>`}
      ${
        open &&
        !playing &&
        html`<button class="button primary" aria-disabled=${busy} onClick=${() => send({ type: "join" })}>
        ${line ? "Join again" : "Join the tournament"}
      </button>`
      }
      ${playing && view.round !== view.rounds && h(Confirm, withdraw)}
    </div>
    ${problemNote(problem || own.problem)}
  </section>`;
}

/** @param {{view: TournamentView}} props */
export function Hosting({ view }) {
  const { send, busy, problem } = useCommands(view);
  const [level, setLevel] = useState(/** @type {Level} */ ("medium"));
  const waiting = view.status === "waiting";
  const takesBots = !view.rated && (waiting || (view.format === "swiss" && view.round !== view.rounds));
  const cancel = {
    label: "Cancel the tournament",
    question: "End it with no winner?",
    class: "bare slim",
    onConfirm: () => send({ type: "cancel" }),
  };
  return html`<section class="panel stack" aria-label="Hosting">
    <h2>You are the host</h2>
    ${
      waiting &&
      html`<p class="fine">Share the link, and start when everyone is in. You play only if you join.</p>
      <button class="button primary" aria-disabled=${busy || view.entrants < 2} onClick=${() => send({ type: "start" })}>
        Start the tournament
      </button>`
    }
    ${
      takesBots &&
      html`<div class="cluster" data-repeats>
      ${h(Choice, { label: "A bot's level", options: LEVELS, value: level, onChange: setLevel })}
      <button class="button slim" onClick=${() => send({ type: "add_bot", level })}>${icon("bot")}Add a bot</button>
    </div>`
    }
    ${problemNote(problem)}
    <div class="cluster">${h(Confirm, cancel)}</div>
  </section>`;
}
