// The JavaScript half of tests/clients/test_feed.py: it follows the feed until it has seen so many tables.

import { writeFileSync } from "node:fs";
import { Client } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

const [url, after, count, begun] = process.argv.slice(2);
const client = new Client(url, { retries: 0 });
const followed = [];
for await (const item of client.feed(after)) {
  if (followed.push(item.view.table) === 1) writeFileSync(begun, "");
  if (followed.length === Number(count)) break;
}
const again = [];
for await (const item of client.feed(after, { follow: false })) again.push(item.view.table);
const { players } = await client.standings("east-west");
console.log(JSON.stringify([followed, again, players.map((line) => line.won)]));
