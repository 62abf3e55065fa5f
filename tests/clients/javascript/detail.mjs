// The JavaScript half of tests/clients/test_detail.py.

import { Client } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

const [url, token, id, detail, shared] = JSON.parse(process.argv[2]);
const client = new Client(url, { token });
const socket = shared ? client.socket() : null;
const table = socket ? socket.follow(id, { detail }) : client.connect(id, { detail });
const views = [];
table.on("update", ({ view }) => views.push(view));

await table.waitFor();
await client.send(id, { type: "join", seat: 1 });
await table.waitFor((view) => view.seat === 1);
await table.leave();
await table.join();
await table.addBot("easy");
if (detail === "legal") {
  for await (const view of table.turns()) {
    if (view.hand === 2) break;
    await table.send(view.legal[0]);
  }
}
await table.resign();
await table.rematch();
console.log(JSON.stringify(views));
table.close();
socket?.close();
