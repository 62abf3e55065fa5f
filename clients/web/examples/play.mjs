// Play a game against a bot: node play.mjs [SERVER] [GAME]

import { Client } from "../threerows_web/static/sdk/threerows.js";

const [url = "http://127.0.0.1:8000", game = "east-west"] = process.argv.slice(2);
const client = new Client(url);
await client.register("Example");
const created = await client.createTable(game, { seats: 2, bot_pace: "instant" });

const table = client.connect(created.table);
await table.join();
await table.addBot("easy");
for await (const view of table.turns()) {
  await table.move(view.legal[0]);
}
console.log(`Scores ${JSON.stringify(table.view?.scores)}. Replay: ${url}/t/${table.id}`);
table.close();
