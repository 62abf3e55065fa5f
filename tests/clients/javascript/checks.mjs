// What the shared contract leaves out.
// Arguments: a server, a way to it that loses an answer, a new one with a limit on players, and a dead port.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

const [url, lossyUrl, newUrl, deadUrl] = process.argv.slice(2);

async function player(options, server = url) {
  const client = new Client(server, options);
  await client.register("Ann");
  return client;
}

async function eventually(condition) {
  let value;
  while (!(value = await condition())) await sleep(20);
  return value;
}

/** A connection to a new table, closed when the test ends. */
async function sitting(context, client, game, settings) {
  const table = client.connect((await client.createTable(game, settings)).table);
  context.after(() => table.close());
  return table;
}

test("a game by HTTP, with a hint and its analysis", async () => {
  const client = await player();
  const options = { scoring: "2-4" };
  const { table } = await client.createTable("chinese-poker", { seats: 2, options, bot_pace: "instant" });
  await client.send(table, { type: "join" });
  await client.send(table, { type: "add_bot", level: "easy" });
  const me = await client.me();
  assert.equal(me.tables[0].options.scoring, "2-4");
  await client.send(table, { ...(await client.hint(table)), hand: undefined });

  const played = await eventually(async () => (await client.history(me.id, { game: null, limit: 5 })).tables[0]);
  assert.equal(played.table, table);
  assert.equal((await client.player(me.id)).records.find(({ game }) => game === "chinese-poker").played, 1);
  assert.deepEqual((await client.analysis(table, { hand: 1 })).map(({ seat }) => seat).sort(), [0, 1]);
  const review = await client.review(table);
  assert.deepEqual(review.seats.map(({ points }) => points), played.scores);
  assert.equal((await client.stats(me.id, "chinese-poker")).points_per_hand, played.scores[played.seat]);
  const { play } = await client.view(table);
  assert.equal((await client.analyse("chinese-poker", 0, play, { options })).length, 20);

  const page = await client.events(table, { after: 2 });
  const { shown, result } = page.events.find(({ type }) => type === "hand_ended");
  assert.deepEqual(await client.score("chinese-poker", { seats: shown.settings }, options), result);
  assert.equal((await client.log(table)).trim().split("\n").length, page.seq);
  assert.deepEqual((await client.view(table, { at: 6, reveal: true })).play.cards, shown.cards);
});

test("quick match leads to the leaderboard", async () => {
  const [ann, bo] = [await player({}, newUrl), await player({}, newUrl)];
  const { table } = await ann.quickMatch("east-west");
  assert.equal((await bo.quickMatch("east-west")).table, table);
  assert.equal((await bo.tables({ status: "playing", game: "east-west" })).tables[0].table, table);
  assert.equal((await bo.events(table)).events[1].entropy.length, 22);
  await bo.send(table, { type: "resign" });
  await eventually(async () => (await bo.leaderboard("east-west")).players.length === 2);
  assert.equal((await bo.leaderboard("east-west", { limit: 1 })).players[0].id, (await ann.me()).id);
});

test("games, ranks and refusals", async () => {
  const client = new Client(`${url}/`);
  assert.equal((await client.games())[0].id, "east-west");
  const [rank] = await client.rank("east-west", [["Ah", "7c", "8c", "9c", "10♣"]], { ace_low_straight: true });
  assert.equal(rank.category, "straight");
  const refusal = { name: "ThreeRowsError", code: "bad_card", status: 400, retry: false, message: /Zz/ };
  await assert.rejects(client.rank("chinese-poker", [["Zz", "Ah", "Ad"]]), refusal);
  await assert.rejects(client.view("a b?c#d"), { code: "not_found" });
  assert.throws(() => new Client("localhost:8000"), TypeError);
});

test("a rotated token replaces the old one, on an open table too", async (context) => {
  const client = await player();
  const stale = new Client(url, { token: client.token });
  const table = await sitting(context, client, "east-west");
  await table.waitFor();
  await client.rotateToken();
  await table.join();
  await assert.rejects(stale.me(), { code: "unauthorized", status: 401 });
  await eventually(() => table.presence?.online.includes(0));
});

test("a lost answer makes no second table", async () => {
  const client = await player();
  await new Client(lossyUrl, { token: client.token }).createTable("east-west");
  assert.equal((await client.me()).tables.length, 1);
});

test("commands keep their order across a lost socket, on a WebSocket class of the caller's", async (context) => {
  let sockets = 0;
  class Flaky extends WebSocket {
    first = ++sockets === 1;
    send(text) {
      if (this.first && JSON.parse(text).type === "join") this.close();
      else super.send(text);
    }
  }
  const table = await sitting(context, await player({ WebSocket: Flaky }), "chinese-poker");
  assert.deepEqual(await Promise.all([table.join(3), table.leave(), table.join(1)]), [2, 3, 4]);
  assert.deepEqual([table.view.seat, sockets], [1, 2]);
});

test("a refused move rejects, and the turn is offered again", async (context) => {
  const table = await sitting(context, await player(), "chinese-poker", { seats: 2 });
  await Promise.all([table.join(), table.addBot("easy")]);
  const turns = table.turns();
  const { front, middle, back } = (await turns.next()).value.legal[0];
  await assert.rejects(table.send({ type: "arrange", front, middle: back, back: middle }), { code: "foul" });
  assert.deepEqual((await turns.next()).value.legal[0].back, back);
  await table.resign();
  assert.equal((await turns.next()).done, true);
  assert.equal(await table.rematch(), await table.rematch());
});

test("an oversized or malformed command fails alone", async (context) => {
  const table = await sitting(context, await player(), "east-west");
  await assert.rejects(table.send({ type: "leave", x: "x".repeat(700_000) }), { code: "too_large" });
  await assert.rejects(table.send({ id: 7 }), { code: "bad_request" });
  assert.equal(await table.join(), 2);
});

test("closing releases whoever is waiting", async (context) => {
  const table = await sitting(context, await player(), "east-west");
  const waiting = [table.waitFor(() => false), table.join()];
  table.close();
  await Promise.all(waiting.map((blocked) => assert.rejects(blocked, { code: "closed" })));
  assert.deepEqual([table.state, table.error], ["closed", null]);
});

test("a server that is away is unreachable", async () => {
  const client = new Client(deadUrl, { retries: 1 });
  await assert.rejects(client.games(), { code: "unreachable", retry: true });
  await assert.rejects(client.connect("any", { patience: 200 }).waitFor(), { code: "unreachable" });
});

// Last, since it uses up this address's new players.
test("a long rate limit is raised at once", async () => {
  const isLongWait = ({ code, retry, retryAfter }) => code === "rate_limited" && retry && retryAfter > 10_000;
  await assert.rejects(async () => {
    for (let count = 0; count <= 20; count++) await player({}, newUrl);
  }, isLongWait);
});
