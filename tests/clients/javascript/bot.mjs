// `runBot` with the options in its one argument, for tests/clients/test_bots.py.

import { Client, runBot } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

const { server, choose, ...options } = JSON.parse(process.argv[2]);
const stop = new AbortController();
process.once("SIGTERM", () => stop.abort());
let moves = 0;

/** The last legal move, so that the first, which stands in after a failure, can be told apart. */
function play(view) {
  if (++moves === 2) throw new Error("A slip of the author's");
  return view.legal.at(-1);
}

function hang(view) {
  return ++moves === 1 ? new Promise(() => {}) : view.legal.at(-1);
}

await runBot(new Client(server), { play, hang }[choose], { ...options, signal: stop.signal });
