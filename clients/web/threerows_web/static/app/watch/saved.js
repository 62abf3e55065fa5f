// A saved log, from any server: verified by this one's rules, and replayed. Nothing is stored.
import { Client, ThreeRowsError } from "../../sdk/threerows.js";
import { replacedDeck } from "../fairness/check.js";
import { checkRecord } from "../fairness/record.js";
import { useGame } from "../games/index.js";
import { useAnswer, useTitle } from "../hooks.js";
import { Moves } from "../table/moves.js";
import { BoardLink } from "../table/review.js";
import { ScoreSheet } from "../table/score-sheet.js";
import { Stage, useScene } from "../table/stage.js";
import { h, html, useMemo } from "../ui.js";
import { counted } from "../words.js";
import { openLog, savedLog } from "./drop.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { Verification, View } from "../../sdk/types.js" */
/** @import { TableProps } from "../table/page.js" */

const MOST_MIB = 16;

/** A file's name and size do not tell a mended one from the last. @type {WeakMap<File, number>} */
const numbers = new WeakMap();
let filesSeen = 0;

/** @param {File} file @returns {Promise<{found?: Verification, refusal?: string}>} */
async function verify(file) {
  if (file.size > MOST_MIB * 2 ** 20)
    return { refusal: `The file is over ${MOST_MIB} MiB. The command threerows verify takes larger ones.` };
  const saved = await file.arrayBuffer().catch(() => null);
  if (!saved) return { refusal: "The browser could not read it. Is it a folder, or has it been moved?" };
  try {
    return { found: await new Client().verify(new Blob([saved])) };
  } catch (error) {
    if (error instanceof ThreeRowsError && !error.retry) return { refusal: error.message };
    throw error;
  }
}

export function SavedLogPage() {
  const file = savedLog.use();
  if (file && !numbers.has(file)) numbers.set(file, ++filesSeen);
  const number = file && numbers.get(file);
  const { value, problem } = useAnswer(file && (() => verify(file)), [number]);
  useTitle(file?.name ?? "Open a saved log");

  const choose = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    openLog(input.files?.[0]);
    input.value = ""; // or choosing the same file again would do nothing
  };
  const { found, refusal = problem } = value ?? {};
  const panel = html`<section class="panel stack about first-on-phone" aria-label="The log">
    <h1 class="name">${file?.name ?? "Open a saved log"}</h1>
    ${!file && html`<p>Drop a table's log here, from this server or any other, to replay and verify it.</p>`}
    ${file && !found && !refusal && html`<p role="status">Checking…</p>`}
    ${refusal && html`<p class="problem" role="alert">This file cannot be opened. ${refusal}</p>`}
    ${found && verdict(found)}
    <label class="button file">
      ${file ? "Choose another file" : "Choose a file"}<input type="file" class="unseen-text" onChange=${choose} />
    </label>
    <p class="fine">
      This server checks the file and keeps nothing. To check it without any server, run <code>threerows verify</code>.
    </p>
  </section>`;

  const game = useGame(found?.view?.game);
  if (!found?.view?.hand || !game) return html`<div class="page narrow">${panel}</div>`;
  return h(Replay, { key: number, events: found.events, last: found.view, game, panel });
}

/** Keeps only the place from a decoder's message. @param {string} cause */
const plainly = (cause) =>
  cause.replace(
    / is malformed: .*?(?: - at `\$\.(.*)`)?\.$/,
    (_, place) => ` is malformed${place ? `, at ${place}` : ""}.`,
  );

/** @param {Verification} found */
function verdict({ fault, events, view, hands_proved, hand_open, replaced_from }) {
  const denied = checkRecord(events).checks.filter(({ holds }) => !holds);
  const right = !fault && !denied.length;
  const headline = right
    ? "This log checks out"
    : `This log ${fault?.unknown ? "cannot be checked" : "does not check out"}`;
  const notes = [
    hands_proved > 0 && `${counted(hands_proved, "hand")} proved: the shuffle, every move and the score.`,
    fault && view?.hand && "The replay stops before the fault.",
    !fault && view?.status !== "ended" && "The log stops before the table's end.",
    !fault && hand_open && "Its last hand is unfinished, so that shuffle is not checked.",
    right && "A log cannot prove who chose a move.",
  ];
  return html`<div class="stack" role="alert">
    <h2 class=${right ? "gain" : "loss"}>${headline}</h2>
    ${fault && html`<p>Event ${fault.seq}, on line ${fault.line}: ${plainly(fault.cause)}</p>`}
    ${denied.map(({ claim }) => html`<p>Not so: ${claim.toLowerCase()}.</p>`)}
    ${replaced_from && html`<p><b>${replacedDeck(replaced_from)}</b></p>`}
    <p class="fine">${notes.filter(Boolean).join(" ")}</p>
  </div>`;
}

/** @param {{events: Verification["events"], last: View, game: TableProps["game"], panel: unknown}} props */
function Replay({ events, last, game, panel }) {
  const table = useMemo(() => {
    // However far it goes, the log is over; and its players and its rematch may belong to another server.
    const seats = last.seats.map((occupant) => occupant && { ...occupant, player: "" });
    /** @type {View} */
    const view = { ...last, status: "ended", deadline: null, rematch: null, seats };
    const connection = /** @type {Table} */ (/** @type {unknown} */ ({ events, view, presence: null }));
    return { connection, view, game };
  }, []);
  const { scene } = useScene(table);
  return html`<div class="table-page saved">
    ${h(Stage, { scene })}
    <div class="rail">${panel}${scene.hand.ended && html`<p class="panel">${h(BoardLink, { scene })}</p>`}${last.hand > 1 && h(ScoreSheet, { scene })}${h(Moves, { scene })}</div>
  </div>`;
}
