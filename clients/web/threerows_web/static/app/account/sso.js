// Single sign-on: going to the provider, and coming back. The key that ties the two together never leaves this tab.
import { Client, ThreeRowsError } from "../../sdk/threerows.js";
import { ask, become, deviceLabel, newClient, refreshAccount } from "../identity.js";

const KEPT = "threerows.sso";

/** @param {boolean} linking To the present player. @param {string} next Where to go on to. */
export async function goToProvider(linking, next) {
  const { url, key } = await (linking ? ask((client) => client.beginSso()) : new Client().beginSso());
  sessionStorage.setItem(KEPT, JSON.stringify({ key, linking, next }));
  location.assign(url);
}

/** @param {URLSearchParams} answer @returns {Promise<string>} Where to go on to. */
export async function backFromProvider(answer) {
  const { key, linking, next } = JSON.parse(sessionStorage.getItem(KEPT) ?? "{}");
  sessionStorage.removeItem(KEPT);
  const [code, state] = [answer.get("code"), answer.get("state")];
  if (!code || !state) throw new ThreeRowsError("no_sso", "The provider did not sign you in.");
  if (!key) throw new ThreeRowsError("no_sso", "That sign-in began in another browser, or is over.");
  if (linking) await ask((client) => client.linkSso({ code, state, key })).then(refreshAccount);
  else become(await newClient().signIn(null, { sso: { code, state, key }, label: deviceLabel() }));
  return next;
}
