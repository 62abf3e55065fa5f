// A program's account, kept between runs.

import { ThreeRowsError } from "./errors.js";

/** @import { Client } from "./client.js" */

/**
 * Use the client's token, or else the file's, or else register.
 * @param {Client} client
 * @param {string} name
 * @param {string} [tokenFile]
 */
export async function signInProgram(client, name, tokenFile) {
  const file = client.token ? undefined : tokenFile;
  if (file) {
    // Not an import, which a bundler for browsers would try to follow.
    const files = globalThis.process.getBuiltinModule("node:fs");
    // Made first, so that a file which cannot be written costs no account.
    if (!files.existsSync(file)) files.writeFileSync(file, "", { mode: 0o600 });
    client.token = files.readFileSync(file, "utf8").trim();
    if (!client.token) files.writeFileSync(file, `${(await client.register(name, { program: true })).token}\n`);
  } else if (!client.token) {
    await client.register(name, { program: true });
  }
  const me = await client.me().catch((error) => {
    if (!file || !["unknown", "deleted"].includes(error.reason)) throw error;
    const advice = `${file} must hold this server's token alone, as UTF-8. To register anew, move it away.`;
    throw new ThreeRowsError("unauthorized", `${error.message} ${advice}`, { status: 401, reason: error.reason });
  });
  if (!me.program) {
    throw new ThreeRowsError("bad_request", "That token is a person's. A bot needs an account with `program` set.");
  }
  return me;
}
