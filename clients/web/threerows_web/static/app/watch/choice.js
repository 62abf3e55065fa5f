// Which games in play are most worth watching.

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { Summary } from "../../sdk/types.js" */

const BRISK_SECONDS = 300;
const FRESH = 15 * 60_000;
const CANDIDATES = 50;

/**
 * Compared in order: whether a move will come soon, whether it is rated, its players' skill, and how many are people.
 * @param {Summary} table
 */
function merits({ turn_seconds, created, rated, seats }) {
  const lively = turn_seconds ? turn_seconds <= BRISK_SECONDS : Date.now() - created < FRESH;
  const skill = seats.reduce((sum, occupant) => sum + (occupant?.skill?.rating ?? 0), 0) / seats.length;
  const people = seats.filter((occupant) => !occupant?.bot).length / seats.length;
  return [Number(lively), Number(rated), rated ? skill : 0, people];
}

/** @param {Summary} a @param {Summary} b */
function byMerit(a, b) {
  const [first, second] = [merits(a), merits(b)];
  return second.map((merit, place) => merit - first[place]).find(Boolean) ?? 0;
}

/**
 * Public tables in play, best first. Rated ones are asked for apart, so that a crowd of newer ones cannot hide them.
 * @param {Client} client @param {boolean} [bots] Whether tables with built-in bots count.
 */
export async function bestInPlay(client, bots = true) {
  const lists = await Promise.all(
    [{ rated: true }, bots ? {} : { bots }].map((filter) =>
      client.tables({ status: "playing", limit: CANDIDATES, ...filter }),
    ),
  );
  const tables = new Map(lists.flatMap(({ tables }) => tables).map((table) => [table.table, table]));
  return [...tables.values()].filter((table) => !table.private).sort(byMerit);
}
