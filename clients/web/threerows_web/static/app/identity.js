// Who this browser is, and the SDK client that speaks for them.
import { Client, ThreeRowsError } from "../sdk/threerows.js";
import { SavedStore, Store } from "./store.js";

/** @import { Credentials, Me } from "../sdk/types.js" */

const MOODS = "Amber Bold Brisk Calm Clever Gentle Keen Lucky Merry Nimble Quiet Sly Steady Swift Wily".split(" ");
const BIRDS = "Crane Curlew Finch Heron Kestrel Lark Magpie Osprey Owl Plover Puffin Raven Robin Tern Wren".split(" ");

/** @param {string[]} words */
const anyOf = (words) => words[Math.floor(Math.random() * words.length)];

const saved = new SavedStore("player", /** @type {Credentials | null} */ (null));

/** A token that the server refused. It stays saved until replaced, since a ban can be lifted. */
const refused = new Store(/** @type {string | null} */ (null));

/** What the server said is wrong with that token, once known. */
const refusal = new Store(/** @type {ThreeRowsError | null} */ (null));

/** The account, as the server last described it. Check its `id`: the player may have changed since. */
const described = new Store(/** @type {Me | null} */ (null));

/** Where registration is closed, what lets a newcomer in. */
export const signupCode = new Store("");

/** Who last signed out here. */
const signedOut = new SavedStore("signed-out", /** @type {string | null} */ (null));

/**
 * What the name field holds until there is a player. For a newcomer it starts filled, so that a first game is one
 * click away. For anyone else it starts empty: that click would make a second player, with no history.
 */
export const chosenName = new Store(saved.value || signedOut.value ? "" : `${anyOf(MOODS)} ${anyOf(BIRDS)}`);

const player = () => (saved.value?.token === refused.value ? null : saved.value);
export const playerId = () => player()?.id ?? "";
const isLapsed = () => saved.value !== player();
const reasonLapsed = () => (isLapsed() ? (refusal.value?.reason ?? null) : null);
const formerName = () => (player() ? null : (saved.value?.name ?? signedOut.value));

/**
 * A hook: the player, or null for a visitor. `lapsed` says that the saved one is no longer accepted, `reason` is the
 * server's word for why, and `former` is the name under which a visitor has played here before.
 */
export function useIdentity() {
  saved.use();
  refused.use();
  refusal.use();
  signedOut.use();
  return { player: player(), lapsed: isLapsed(), reason: reasonLapsed(), former: formerName(), refusal: refusal.value };
}

/** @param {Credentials | null} credentials Null signs out. */
export function become(credentials) {
  signedOut.set(credentials ? null : (saved.value?.name ?? null));
  saved.set(credentials);
  chosenName.set("");
}

/** A hook: the player's account, once the server has described it. */
export function useAccount() {
  const account = described.use();
  return account?.id === useIdentity().player?.id ? account : null;
}

/** Ask again, and take up a name that was changed on another device or by a moderator. */
export async function refreshAccount() {
  const account = await ask((client) => client.me());
  const now = player();
  if (now?.id !== account.id) return;
  described.set(account);
  if (now.name !== account.name) saved.set({ ...now, name: account.name });
}

/** What to call this browser in the list of a player's devices. */
export function deviceLabel() {
  const first = (/** @type {string[]} */ ...names) => names.find((name) => navigator.userAgent.includes(name));
  const browser = first("Firefox", "Edg", "Chrome", "Safari")?.replace("Edg", "Edge") ?? "A browser";
  const system = first("Android", "iPhone", "iPad", "Windows", "Mac", "Linux");
  return system ? `${browser} on ${system}` : browser;
}

/** As if this browser had never had a player. */
export function forget() {
  saved.set(null);
  signedOut.set(null);
  chosenName.set("");
}

/**
 * Stop sending `token` if `error` says that the server refused it.
 * @param {unknown} error
 * @param {string | null} token
 */
export function noticeRefusal(error, token) {
  const isRefusal = token !== null && error instanceof ThreeRowsError && error.code === "unauthorized";
  if (isRefusal && token === saved.value?.token && token !== refused.value) {
    refusal.set(error);
    refused.set(token);
    // A socket's close code gives no reason.
    if (!error.reason) new Client(location.origin, { token }).me().catch((error) => refusal.set(error));
  }
  return isRefusal;
}

export const newClient = () => new Client(location.origin, { token: player()?.token ?? null, retries: 3 });

/**
 * Make requests as whoever this browser is now.
 * @template T
 * @param {(client: Client) => Promise<T>} requests
 */
export async function ask(requests) {
  const client = newClient();
  const { token } = client;
  try {
    return await requests(client);
  } catch (error) {
    noticeRefusal(error, token);
    throw error;
  }
}

/**
 * As `ask`, after registering the chosen name if there is no player yet.
 * @template T
 * @param {(client: Client) => Promise<T>} requests
 */
export async function askAsPlayer(requests) {
  if (!player()) {
    const name = chosenName.value.trim();
    const former = formerName();
    const advice = former ? `Sign in to play as ${former}, or type a name for a new player.` : "Type a name first.";
    if (!name) throw new ThreeRowsError("no_name", reasonLapsed() === "banned" ? `${former} is banned.` : advice);
    become(await newClient().register(name, { label: deviceLabel(), signupCode: signupCode.value || undefined }));
  }
  return ask(requests);
}

/** The player whose Web Push messages this browser has asked for. */
export const pushedTo = new SavedStore("pushed-to", "");
