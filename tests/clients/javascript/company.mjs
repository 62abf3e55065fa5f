// Accounts, invitations, lists, chat and receipts. Argument: a server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

async function player() {
  const client = new Client(process.argv[2]);
  return Object.assign(client, { id: (await client.register("Ann")).id });
}

async function eventually(condition) {
  let value;
  while (!(value = await condition())) await sleep(20);
  return value;
}

test("an account is renamed, made a program and deleted", async () => {
  const ann = await player();
  const { name, program } = await ann.updateMe({ name: "Anne", program: true });
  assert.deepEqual([name, program], ["Anne", true]);
  const stale = new Client(ann.url, { token: ann.token });
  await ann.deleteMe();
  assert.equal(ann.token, null);
  await assert.rejects(stale.me(), { code: "unauthorized" });
});

test("a challenge that is declined before its host sits gives the ended table", async () => {
  const [ann, bo] = [await player(), await player()];
  const createTable = ann.createTable.bind(ann);
  ann.createTable = async (...settings) =>
    (await bo.send((await createTable(...settings)).table, { type: "decline" })).view;
  const { status, declined } = await ann.challenge(bo.id, "east-west");
  assert.deepEqual([status, declined], ["ended", [bo.id]]);
});

test("one socket has many tables, and the failure of one spares the rest", async (context) => {
  const [ann, bo] = [await player(), await player()];
  const first = (await ann.challenge(bo.id, "east-west")).table;
  const socket = bo.socket();
  context.after(() => socket.close());
  const ids = socket.tables();
  assert.equal((await ids.next()).value, first);
  socket.setAvailable(["open-face"]);
  await eventually(async () => (await ann.availablePlayers("open-face")).players.some(({ id }) => id === bo.id));

  // The welcome to the first `follow` is still on its way when the second is sent.
  socket.follow(first, { after: 1 }).close();
  const table = socket.follow(first, { after: 0 });
  assert.throws(() => socket.follow(first), TypeError);
  await assert.rejects(socket.follow("nowhere").waitFor(), { code: "not_found" });
  await table.decline();
  assert.deepEqual(table.events.map(({ seq }) => seq), [1, 2, 3, 4]);

  const notice = new Promise((resolve) => socket.on("table", resolve));
  const own = socket.follow((await bo.createTable("chinese-poker", { title: "Mine" })).table);
  assert.equal((await notice).view.title, "Mine");
  await Promise.all([own.addBot("easy", 2), own.remove(2), own.cancel()]);
  socket.close();
  assert.deepEqual([own.view.reason, own.state], ["abandoned", "closed"]);
});

test("the export gives each log whole, and a receipt ties it to the join", async () => {
  const [ann, bo] = [await player(), await player()];
  const ids = [];
  for (const title of ["♠", '"type":"table_created"']) {
    const { table } = await ann.challenge(bo.id, "east-west", { title });
    await bo.send(table, { type: "join" });
    await bo.send(table, { type: "resign" });
    ids.push(table);
  }
  const logs = await eventually(async () => {
    const found = [];
    for await (const log of ann.export({ player: bo.id })) found.push(log);
    return found.length >= 2 && found;
  });
  assert.deepEqual(logs, await Promise.all(ids.map((id) => ann.log(id))));
  assert.equal((await ann.verify(logs[0])).fault, null);
  await assert.rejects(ann.export({ game: "snap" }).next(), { code: "bad_request" });

  const receipt = bo.receipts.get(ids[0]);
  await bo.checkReceipt(ids[0]);
  for (const change of [{ commitment: "another" }, { commitment: null }, { entropy: "another" }]) {
    bo.receipts.set(ids[0], { ...receipt, ...change });
    await assert.rejects(bo.checkReceipt(ids[0]), { code: "tampered" });
  }
});

test("chat at a table and in a tournament, without doubles after a reconnect", async (context) => {
  const ann = await player();
  const table = ann.connect((await ann.createTable("east-west")).table, { chat: true });
  const tournament = ann.followTournament((await ann.createTournament("Night", "east-west")).tournament, { chat: true });
  context.after(() => [table, tournament].forEach((each) => each.close()));
  const first = await ann.say(table.id, "Hello");
  await eventually(() => table.chat.length);
  table.reconnect();
  const second = await ann.say(table.id, "Again");
  await eventually(() => table.chat.length > 1);
  assert.deepEqual([table.chat, await ann.chat(table.id)], [[first, second], [first, second]]);

  await ann.sendToTournament(tournament.id, { type: "join" });
  await tournament.waitFor((view) => view.entrants === 1);
  const line = await ann.sayInTournament(tournament.id, "Good luck");
  await eventually(() => tournament.chat.length);
  assert.deepEqual([tournament.chat, await ann.tournamentChat(tournament.id)], [[line], [line]]);
});
