// A real OpenID Connect provider on loopback, for test_signing_in.py: node provider.mjs PORT SITE

import { createRequire } from "node:module";

const library = createRequire(new URL("../../clients/web/", import.meta.url)).resolve("oidc-provider");
const { default: Provider } = await import(library);
const [port, site] = process.argv.slice(2);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "cards", client_secret: "test-secret", redirect_uris: [`${site}/sign-in`] }],
  pkce: { required: () => true },
  claims: { openid: ["sub"], profile: ["name"] },
  findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, name: `${id}@club.example` }) }),
});
// Its own pages would fetch a font from the internet.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
});
provider.listen(Number(port), "127.0.0.1");
