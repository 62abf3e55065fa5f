// The JavaScript half of tests/clients/test_club.py.

import { deepEqual, equal, rejects } from "node:assert/strict";
import { Client } from "../../../clients/web/threerows_web/static/sdk/threerows.js";

const [url, token] = process.argv.slice(2);
const [mod, ann, phone] = [new Client(url, { token }), new Client(url), new Client(url)];
equal((await ann.server()).registration, "closed");
const code = await mod.createSignupCode(2);
const { id } = await ann.register("Script Ann", { signupCode: code.code, label: "Desk" });
await mod.revokeSignupCode(code.id);
equal((await mod.signupCodes()).codes.some((each) => each.id === code.id), false);
const link = await ann.signInLink();
equal((await phone.previewLink(link.url)).id, (await phone.signIn(link.url, { label: "Phone" })).id);
await ann.endToken((await ann.tokens()).find((each) => !each.current).id);
await rejects(phone.me(), { reason: "unknown" });

const { table } = await ann.createTable("east-west", { title: "Rude", private: true });
const line = await ann.say(table, "Ruder");
const report = await mod.report(id, "See the chat", { table });
await mod.block(id);
deepEqual(JSON.parse(await mod.exportMe()).blocks, [id]);
await mod.unblock(id);
deepEqual((await mod.reports({ player: id })).reports[0].chat, [line]);
await mod.deleteLine(table, id, line.id);
await mod.retitle(table, "Polite");
equal((await mod.tables({ all: true })).tables[0].title, "Polite");
await mod.endGame(table);
await mod.closeReport(report.id);
await mod.renameMember(id, "Script Anne");
const until = Date.now() + 60_000;
await mod.ban(id, "Rude", { until });
await rejects(ann.me(), { reason: "banned", until });
await mod.liftBan(id);
await phone.signIn((await mod.helpSignIn(id)).code);
deepEqual((await mod.members("script anne")).players, [await mod.member(id)]);
equal((await mod.serverState()).nodes, 1);
console.log(`${(await mod.moderationLog({ player: id })).actions.length} acts`);
