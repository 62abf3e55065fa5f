// Tables as lines of a list.
import { gameFor } from "../games/index.js";
import { playerId } from "../identity.js";
import { isOwner } from "../matchmaking/own-tables.js";
import { classes, h, html } from "../ui.js";
import { ago, counted, duration, isolated, listed, seatNames, signed } from "../words.js";
import { changedRules } from "./house-rules.js";

/** @import { GameInfo, Summary } from "../../sdk/types.js" */

/** What sets a table apart, in a few words each. @param {Summary} table */
export function traits(table) {
  return [
    table.hands > 1 && counted(table.hands, "hand"),
    table.turn_seconds && `${duration(table.turn_seconds)} a move`,
    table.rematch_of && "Rematch",
    table.rated ? "Rated" : table.rematch_of && "Unrated",
    table.private && "Private",
  ].filter((trait) => typeof trait === "string");
}

/**
 * The table's state, as `seat` would put it.
 * @param {Summary} table
 * @param {number | null} seat
 * @returns {string[]} Words and a class.
 */
function standing(table, seat) {
  const free = table.seats.filter((occupant) => !occupant).length;
  if (table.status === "waiting") {
    if (seat !== null || isOwner(table, playerId())) return [`${counted(free, "seat")} free`];
    return table.queue === "programs" ? ["For programs"] : [table.invited ? "Invited" : "Join", "call"];
  }
  if (table.status === "playing") {
    if (seat === null) return ["Watch"];
    if (table.seats[seat]?.resigned) return ["Resigned"];
    return table.to_act.includes(seat) && seat === table.seat ? ["Your turn", "call"] : ["In play"];
  }
  if (table.reason === "abandoned") return ["Abandoned"];
  if (!table.winners?.length) return ["Drawn"];
  if (seat !== null) return table.winners.includes(seat) ? ["Won", "gain"] : ["Lost", "loss"];
  return [`${listed(table.winners.map((winner) => seatNames(table)[winner]))} won`];
}

/** How an ended table got there. @param {Summary} table */
function ending({ reason, scores }) {
  if (reason === "completed") return scores.map((score) => signed(score)).join("\u00a0");
  return reason === "resigned" ? "By resignation" : reason === "timeout" && "On time";
}

/**
 * `player` is whose point of view to take.
 * @param {{tables: readonly Summary[] | undefined, games?: GameInfo[], empty: string, player?: string}} props
 */
export function TableList({ tables, games, empty, player }) {
  if (!tables?.length) return html`<p class="empty">${tables ? empty : "Loading…"}</p>`;
  return html`<ul class="table-list">
    ${tables.map((table) => h(TableLine, { key: table.table, table, games, player }))}
  </ul>`;
}

/** @param {{table: Summary, games?: GameInfo[], player?: string, picture?: unknown}} props */
export function TableLine({ table, games, player, picture }) {
  const seat = table.seats.findIndex((occupant) => occupant && occupant.player === player);
  const names = seatNames(table).filter(Boolean);
  const [words, look] = standing(table, seat < 0 ? null : seat);
  const info = games?.find(({ id }) => id === table.game);
  const details = [
    table.title && isolated(table.title),
    gameFor(table.game)?.name ?? table.game,
    table.status === "waiting" && `${names.length} of ${table.seats.length} seated`,
    table.seats.some((occupant) => occupant?.program) && "With a program",
    ending(table),
    ...traits(table),
    changedRules(info, table.options).length > 0 && "House rules",
    ago(table.ended ?? table.created),
  ];
  return html`<li>
    <a href="/t/${table.table}">
      <b class="name">${(names.length === 2 ? names.join(" v ") : listed(names)) || "An empty table"}</b>
      <span class="fine">${details.filter(Boolean).join(" · ")}</span>
      <span class=${classes("standing", look)}>${words}</span>
      ${picture}
    </a>
  </li>`;
}
