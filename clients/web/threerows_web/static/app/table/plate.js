// A player's place at the table: name, presence, clock and score.
import { icon } from "../parts/icons.js";
import { classes, h, html } from "../ui.js";
import { seatNames, signed } from "../words.js";
import { Clock } from "./clock.js";
import { isMatch } from "./log.js";

/** @import { Table } from "../../sdk/threerows.js" */
/** @import { View } from "../../sdk/types.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @param {object} props
 * @param {Table} props.connection
 * @param {View} props.view
 * @param {number} props.seat
 * @param {unknown} props.note
 * @param {string} [props.state] By default, whether the player is away.
 * @param {boolean} [props.active]
 * @param {boolean} [props.timed]
 * @param {number} [props.score]
 */
export function Plate({ connection, view, seat, note, state, active, timed, score }) {
  const occupant = view.seats[seat];
  if (!occupant) return null;
  const { player, bot, skill } = occupant;
  const name = seatNames(view)[seat];
  const away = !bot && view.status !== "ended" && connection.presence?.online.includes(seat) === false;
  const present = !bot && connection.presence?.online.includes(seat);
  const notes = [
    seat === view.seat && "You",
    occupant.program && "Program",
    note,
    skill?.rating,
    state ?? (away && "Away"),
  ].filter(Boolean);
  return html`<div class=${classes("plate", active && "active")}>
    <span class=${classes("avatar", present && "present")} aria-hidden="true">
      ${bot ? icon("bot") : [...occupant.name][0].toUpperCase()}
    </span>
    <div>
      ${bot || !player ? html`<b class="name">${name}</b>` : html`<a class="name" title=${name} href="/p/${player}">${name}</a>`}
      <span class="fine">${notes.map((each, place) => [place > 0 && " · ", each])}</span>
    </div>
    ${timed && view.deadline && h(Clock, { connection, deadline: view.deadline })}
    ${score !== undefined && html`<span class="score"><span class="unseen-text">Score </span>${signed(score)}</span>`}
  </div>`;
}

/** A seat's plate at the moment on show. @param {Scene} scene @param {number} seat @param {unknown} note */
export function plateIn({ connection, view, cursor, toAct, scores, log }, seat, note, clocked = true) {
  const active = toAct.includes(seat);
  const gone = log.resignations.find((event) => event.seat === seat && event.seq <= cursor.seq);
  return h(Plate, {
    connection,
    view,
    seat,
    note,
    state: gone ? (gone.auto ? "Out of time" : "Resigned") : cursor.mode === "present" ? undefined : "",
    active,
    timed: clocked && active && cursor.mode === "present",
    score: isMatch(view) ? scores[seat] : undefined,
  });
}
