// A player's place at the table: name, presence, clock and score.
import { useTimeout } from "../hooks.js";
import { icon } from "../parts/icons.js";
import { classes, h, html, useState } from "../ui.js";
import { countdown, signed } from "../words.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { View } from "../../sdk/types.js" */
/** @import { Scene } from "./scene.js" */

const HURRY_SECONDS = 10;

/**
 * Counts down on the server's time, whatever this device's clock says.
 * @param {{connection: Table, deadline: number}} props
 */
export function Clock({ connection, deadline }) {
  const [tick, setTick] = useState(0);
  useTimeout(() => setTick(tick + 1), 250, tick);
  const seconds = Math.max(0, Math.ceil((deadline - connection.now()) / 1000));
  return html`<span class=${classes("clock", seconds <= HURRY_SECONDS && "hurry")} role="timer" aria-label="Time left">
    ${countdown(seconds)}
  </span>`;
}

/**
 * @param {{
 *   connection: Table, view: View, seat: number, note: string, active?: boolean, timed?: boolean, score?: number
 * }} props
 */
export function Plate({ connection, view, seat, note, active, timed, score }) {
  const occupant = view.seats[seat];
  if (!occupant) return null;
  const { player, name, bot, resigned, skill } = occupant;
  const away = !bot && view.status !== "ended" && connection.presence?.online.includes(seat) === false;
  const present = !bot && connection.presence?.online.includes(seat);
  const notes = [seat === view.seat && "You", note, skill?.rating, resigned ? "Resigned" : away && "Away"];
  return html`<div class=${classes("plate", active && "active")}>
    <span class=${classes("avatar", present && "present")} aria-hidden="true">
      ${bot ? icon("bot") : [...name][0].toUpperCase()}
    </span>
    <div>
      ${
        bot
          ? html`<b class="clipped">
        ${name}
      </b>`
          : html`<a class="clipped" href="/p/${player}"><bdi>${name}</bdi></a>`
      }
      <span class="fine clipped">${notes.filter(Boolean).join(" · ")}</span>
    </div>
    ${timed && view.deadline && h(Clock, { connection, deadline: view.deadline })}
    ${score !== undefined && html`<span class="score"><span class="unseen-text">Score </span>${signed(score)}</span>`}
  </div>`;
}

/** A seat's plate at the moment on show. @param {Scene} scene @param {number} seat @param {string} note */
export function plateIn({ connection, view, cursor, toAct, scores }, seat, note, clocked = true) {
  const active = toAct.includes(seat);
  const score = view.hands > 1 ? scores[seat] : undefined;
  return h(Plate, {
    connection,
    view,
    seat,
    note,
    active,
    timed: clocked && active && cursor.mode === "present",
    score,
  });
}
