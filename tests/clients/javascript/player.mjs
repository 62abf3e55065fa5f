// The `play` of tests/clients/python/contract.py.

import { Client, ThreeRowsError } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

const { url, token, id, options, shared } = JSON.parse(process.argv[2]);
const client = new Client(url, { token });
const socket = shared ? client.socket(options) : null;
const table = socket ? socket.follow(id, { after: 0 }) : client.connect(id, { after: 0, ...options });
const report = { events: [], resyncs: 0, states: [] };
table.on("state", (state) => report.states.push(state));
table.on("update", ({ events, resync }) => {
  if (resync) Object.assign(report, { events: [], resyncs: report.resyncs + 1 });
  report.events.push(...events.map(({ seq, type }) => [seq, type]));
});

try {
  await table.join();
  for await (const view of table.turns()) await table.move(view.legal[0]);
  if (table.events.length !== report.events.length) throw new Error("`events` differs from what listeners were told");
  console.log(JSON.stringify({ ...report, scores: table.view.scores, clock: table.now() - Date.now() }));
} catch (error) {
  if (!(error instanceof ThreeRowsError)) throw error;
  console.log(JSON.stringify({ error: error.code }));
}
table.close();
socket?.close();
