// What the viewer can do in a tournament: enter, withdraw, go to their table, or run it.
import { useAction } from "../hooks.js";
import { askAsPlayer, useIdentity } from "../identity.js";
import { Choice, Confirm, NameField } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { LEVELS } from "../table/opening.js";
import { h, html, useState } from "../ui.js";
import { counted, duration } from "../words.js";
import { afterBreak, dayAndTime, pointsText } from "./wording.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { TournamentEvent, TournamentView } from "../../sdk/types.js" */
/** @import { Level } from "../table/opening.js" */
/** @import { useOwnTable } from "./seating.js" */

/** A hook: `send` gives a command to the tournament, one at a time. @param {TournamentView} view */
export function useCommands({ tournament }) {
  const { run, busy, problem } = useAction();
  /** @param {Parameters<Client["sendToTournament"]>[1]} command */
  const send = (command) => run(() => askAsPlayer((client) => client.sendToTournament(tournament, command)));
  return { send, busy, problem };
}

/** Why someone is out. @type {Record<string, [string, string]>} */
const DEPARTURES = {
  withdrew: ["You have withdrawn", "You keep a place only if you played half the rounds."],
  absent: ["You were withdrawn", "You missed two rounds in a row."],
  removed: ["You are disqualified", "You were removed from this tournament, and have no place in it."],
};

/** What this round has brought a player without a game. @param {TournamentView} view @param {string} player */
function unplayed({ byes, pairings, round }, player) {
  const { players = [], points, absent = [] } = pairings.find((each) => each.players.includes(player)) ?? {};
  if (byes.includes(player))
    return "There is no opponent for you. A bye is a point, unless you missed your last round. ";
  if (absent.includes(player)) return `You did not sit down in time, so round ${round} is forfeited. `;
  if (!points || absent.length !== players.length - 1) return "";
  return `Nobody else sat down, so round ${round} brings you ${pointsText(points[players.indexOf(player)])} point. `;
}

/**
 * @param {TournamentView} view @param {string} player
 * @param {{playing: boolean, open: boolean, departure?: string}} state
 */
function situation(view, player, { playing, open, departure }) {
  const when = view.starts ? `on ${dayAndTime(view.starts)}` : "when the host says";
  const stay = `Keep this page open and you are taken to your table. You have ${duration(view.show_seconds)} to sit down.`;
  if (view.reason === "abandoned")
    return [
      "This tournament was cancelled",
      view.round ? "It has no winner. Games in play are not counted." : "It never started.",
    ];
  if (!playing && departure && (view.round || departure === "removed")) return DEPARTURES[departure];
  if (!playing && view.invited && !view.invited.includes(player))
    return ["By invitation", player ? "You are not on the entry list." : "If you are on the entry list, sign in."];
  if (view.status === "waiting")
    return playing ? ["You are in", `It starts ${when}. ${stay}`] : ["Would you like to play?", `It starts ${when}.`];
  if (!playing && open) return ["There is still time to join", "You play from the next round."];
  if (!playing) return ["Entries are closed", "Choose a table to watch it."];
  const left = `${counted(view.pairings.filter(({ points }) => !points).length, "table")} still to finish.`;
  if (view.round === view.rounds) return ["You have finished", unplayed(view, player) + left];
  return [
    view.byes.includes(player) ? "You have a bye this round" : "Waiting for the next round",
    `${unplayed(view, player)}${view.on_break ? afterBreak(view) : left} ${stay}`,
  ];
}

/** @param {{view: TournamentView, events: readonly TournamentEvent[], own: ReturnType<typeof useOwnTable>}} props */
export function Entry({ view, events, own }) {
  const player = useIdentity().player?.id ?? "";
  const { send, busy, problem } = useCommands(view);
  const line = view.standings.find((each) => each.player === player);
  const playing = Boolean(line && !line.withdrawn);
  const departure = events
    .filter((event) => event.type === "entrant_withdrew")
    .findLast((event) => event.player === player)?.reason;
  const welcome = departure !== "removed" && (!view.invited || view.invited.includes(player));
  const goesOn = view.status !== "ended" && view.round !== view.rounds;
  const open = welcome && goesOn && (view.status === "waiting" || view.format === "swiss");
  if (view.reason === "completed" && (playing || !departure)) return null;
  const [heading, text] = own.table
    ? ["Your table is ready", `Round ${view.round}.`]
    : situation(view, player, { playing, open, departure });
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
      ${playing && goesOn && h(Confirm, withdraw)}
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
      view.on_break &&
      html`<button class="button primary" aria-disabled=${busy} onClick=${() => send({ type: "next_round" })}>
        Start round ${view.round + 1}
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
