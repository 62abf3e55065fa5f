// Getting to a new table.
import { ThreeRowsError } from "../../sdk/threerows.js";
import { freshEntropy, keepCommitment } from "../fairness/record.js";
import { askAsPlayer, playerId } from "../identity.js";
import { navigate } from "../router.js";
import { noteOn, notesOn } from "../store.js";

/** @import { Summary } from "../../sdk/types.js" */
/** @import { Client, TableSettings } from "../../sdk/threerows.js" */
/** @typedef {"easy" | "medium" | "strong"} Level */

const MOST_TRIES = 20;

/** @type {[Level, string][]} */
export const LEVELS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["strong", "Strong"],
];

/**
 * Take a seat, and keep what the deal check will need. The commitment is seen before the entropy is given.
 * This goes over HTTP, because a visitor's socket has no token yet.
 * @param {string} table @param {number} [seat] By default the lowest free one.
 */
export const sitDown = (table, seat) =>
  askAsPlayer(async (client) => {
    const { commitment, joined } = notesOn(table);
    if (!commitment) keepCommitment(table, (await client.events(table, { limit: 1 })).events[0]);
    const entropy = freshEntropy();
    noteOn(table, { joined: { player: playerId(), entropy } });
    try {
      await client.send(table, { type: "join", seat, entropy });
    } catch (error) {
      // A join that got no answer may still have landed, and one that was tampered with has.
      if (error instanceof ThreeRowsError && !error.retry && error.code !== "tampered") noteOn(table, { joined });
      throw error;
    }
  });

/** @param {string} host @param {readonly string[] | null} [invited] */
const party = (host, invited) => String([...new Set([host, ...(invited ?? [])])].sort());

/** Whether a table is for the same people, on the same terms. @param {Summary} table @param {TableSettings} settings */
const offers = (table, { invited, seats, hands, turn_seconds, rated, private: unlisted, options = {} }) =>
  party(table.host, table.invited) === party(playerId(), invited) &&
  String([table.seats.length, table.hands, table.turn_seconds, table.rated, table.private]) ===
    String([seats, hands, turn_seconds, rated, unlisted]) &&
  Object.entries(options).every(
    ([name, value]) => JSON.stringify(Object(table.options)[name]) === JSON.stringify(value),
  );

/**
 * A table for these guests. Where the same invitation already stands, from anyone, that is the table.
 * @param {Client} client @param {string} game @param {TableSettings} settings
 */
export async function invite(client, game, settings) {
  const standing = async () => {
    const { tables } = await client.tables({ mine: true, status: "waiting", game });
    return tables.findLast((table) => table.invited && !table.tournament && offers(table, settings));
  };
  const found = await standing();
  if (found) return found;
  // Two who ask at once each make one, and then both find the older.
  const made = await client.createTable(game, settings);
  const oldest = (await standing()) ?? made;
  if (oldest.table === made.table) return made;
  await client.send(made.table, { type: "cancel" });
  return oldest;
}

/**
 * Create a table, take its first seat and go there. `bots` fill the other seats.
 * @param {string} game
 * @param {TableSettings} settings
 * @param {{bots?: Level}} [company]
 */
export async function openTable(game, settings, { bots } = {}) {
  await askAsPlayer(async (client) => {
    const { table, seats, seat } = await (settings.invited
      ? invite(client, game, settings)
      : client.createTable(game, settings));
    if (seat === null) await sitDown(table);
    if (bots) await Promise.all(seats.slice(1).map(() => client.send(table, { type: "add_bot", level: bots })));
    navigate(`/t/${table}`);
  });
}

/**
 * Sit down with strangers, and give the table's id. The table is found first, so that its commitment is seen.
 * @param {string} game @param {number} seats
 */
export const quickMatch = (game, seats) =>
  askAsPlayer(async (client) => {
    for (let tries = 1; ; tries++) {
      const { table, seat } = await client.quickMatch(game, { seats, join: false });
      try {
        if (seat === null) await sitDown(table);
        return table;
      } catch (error) {
        // Someone else took the last seat first.
        if (!(error instanceof ThreeRowsError && error.status === 409) || tries === MOST_TRIES) throw error;
      }
    }
  });
