// Getting to a new table.
import { askAsPlayer } from "../identity.js";
import { navigate } from "../router.js";

/** @import { TableSettings } from "../../sdk/threerows.js" */
/** @typedef {"easy" | "medium" | "strong"} Level */

/** @type {[Level, string][]} */
export const LEVELS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["strong", "Strong"],
];

/**
 * Create a table, take its first seat and go there. `bots` fill the other seats.
 * @param {string} game
 * @param {TableSettings} settings
 * @param {{bots?: Level}} [company]
 */
export async function openTable(game, settings, { bots } = {}) {
  await askAsPlayer(async (client) => {
    const { table, seats } = await client.createTable(game, settings);
    await client.send(table, { type: "join" });
    if (bots) await Promise.all(seats.slice(1).map(() => client.send(table, { type: "add_bot", level: bots })));
    navigate(`/t/${table}`);
  });
}
