// Your own account, and the ways back into it.

import { Http } from "./http.js";

/** @import * as Wire from "./types.js" */

/** @param {string} code A link's code, or the whole link. */
const codeIn = (code) => code.slice(code.lastIndexOf("#") + 1);

/** The part of `Client` that says who you are. */
export class AccountRoutes {
  /** @param {string} url @param {string | null} token @param {number} timeout @param {number} retries */
  constructor(url, token, timeout, retries) {
    /** @readonly */
    this.url = url.replace(/\/+$/, "");
    this.token = token;
    /** @protected @readonly */
    this.http = new Http(this, timeout, retries);
  }

  /**
   * Become a new player. Keep the token: it is shown only here.
   * @param {string} name
   * @param {{program?: boolean, label?: string, signupCode?: string}} [account] An engine plays a `program`.
   * @returns {Promise<Wire.Credentials>}
   */
  async register(name, { program, label, signupCode } = {}) {
    const credentials = await this.http.json("POST", "/v1/players", {
      body: { name, program: program || undefined, label, signup_code: signupCode },
      anonymous: true,
    });
    this.token = credentials.token;
    return credentials;
  }

  /**
   * Switch to a new token. All your others stop working when the new one is first used, so store it first.
   * @returns {Promise<Wire.Credentials>}
   */
  async rotateToken() {
    const credentials = await this.http.json("POST", "/v1/me/token");
    this.token = credentials.token;
    return credentials;
  }

  /** @returns {Promise<Wire.Me>} */
  me() {
    return this.http.json("GET", "/v1/me");
  }

  /**
   * Change your name, become a program (for good), or switch invitations off or on.
   * @param {Wire.PlayerChanges} changes
   * @returns {Promise<Wire.Profile>}
   */
  updateMe(changes) {
    return this.http.json("PATCH", "/v1/me", { body: changes });
  }

  /** Leave or resign your open tables, end the token and withdraw your name. The client is then a spectator. */
  async deleteMe() {
    await this.http.request("DELETE", "/v1/me");
    this.token = null;
  }

  /** All that is kept about you, as the text of one JSON file. */
  async exportMe() {
    return (await this.http.request("GET", "/v1/me/export", { long: true })).text;
  }

  /** They cannot invite you, sit at a table that you host, or be your quick match. @param {string} player */
  async block(player) {
    await this.http.request("PUT", `/v1/me/blocks/${encodeURIComponent(player)}`);
  }

  /** @param {string} player */
  async unblock(player) {
    await this.http.request("DELETE", `/v1/me/blocks/${encodeURIComponent(player)}`);
  }

  /**
   * Tell the moderators what a player did. They get a copy of that table's or tournament's chat.
   * @param {string} player @param {string} text @param {{table?: string, tournament?: string}} [where]
   * @returns {Promise<Wire.OwnReport>}
   */
  report(player, text, where) {
    return this.http.json("POST", "/v1/reports", { body: { player, text, ...where } });
  }

  /** Who may come in, and how. @returns {Promise<Wire.ServerInfo>} */
  server() {
    return this.http.json("GET", "/v1/server", { anonymous: true });
  }

  /**
   * Get a new token for a player that you already have: by a link or its code, a passkey or single sign-on.
   * @param {string | null} code @param {Omit<Wire.SignIn, "code">} [other]
   * @returns {Promise<Wire.Credentials>}
   */
  async signIn(code, other) {
    const body = { code: code && codeIn(code), ...other };
    const credentials = await this.http.json("POST", "/v1/sign-in", { body, anonymous: true });
    this.token = credentials.token;
    return credentials;
  }

  /** The `applicationServerKey` with which a browser subscribes to Web Push. @returns {Promise<string>} */
  async pushKey() {
    return (await this.http.json("GET", "/v1/push")).key;
  }

  /** Have this device told of challenges and turns while you are away. @param {Wire.PushSubscription} subscription */
  async subscribeToPush(subscription) {
    await this.http.request("PUT", "/v1/me/push", { body: subscription });
  }

  async unsubscribeFromPush() {
    await this.http.request("DELETE", "/v1/me/push");
  }

  /** Whose a sign-in link is. It is not used up. @param {string} code @returns {Promise<Wire.LinkOwner>} */
  previewLink(code) {
    return this.http.json("POST", "/v1/sign-in/preview", { body: { code: codeIn(code) }, anonymous: true });
  }

  /** A link that signs another device in as you: good once, for ten minutes. @returns {Promise<Wire.SignInLink>} */
  signInLink() {
    return this.http.json("POST", "/v1/me/sign-in-links");
  }

  /** @returns {Promise<Wire.Token[]>} */
  async tokens() {
    return (await this.http.json("GET", "/v1/me/tokens")).tokens;
  }

  /** @param {string} id */
  async endToken(id) {
    await this.http.request("DELETE", `/v1/me/tokens/${encodeURIComponent(id)}`);
  }

  /** @returns {Promise<Wire.Passkey[]>} */
  async passkeys() {
    return (await this.http.json("GET", "/v1/me/passkeys")).passkeys;
  }

  /** WebAuthn's options for `addPasskey`. @returns {Promise<any>} */
  async passkeyOptions() {
    return (await this.http.json("POST", "/v1/me/passkey-options")).options;
  }

  /** WebAuthn's options for `signIn`. @returns {Promise<any>} */
  async signInOptions() {
    return (await this.http.json("POST", "/v1/sign-in/passkey-options", { anonymous: true })).options;
  }

  /** @param {object} passkey @param {{label?: string}} [options] @returns {Promise<Wire.Passkey>} */
  addPasskey(passkey, options) {
    return this.http.json("POST", "/v1/me/passkeys", { body: { passkey, ...options } });
  }

  /** @param {string} id */
  async removePasskey(id) {
    await this.http.request("DELETE", `/v1/me/passkeys/${encodeURIComponent(id)}`);
  }

  /** With a token, finish by `linkSso`. Without, by `signIn`. @returns {Promise<Wire.SsoVisit>} */
  beginSso() {
    return this.http.json("POST", "/v1/sign-in/sso");
  }

  /** @param {Wire.SsoAnswer} answer */
  async linkSso(answer) {
    await this.http.request("PUT", "/v1/me/sso", { body: answer });
  }

  async unlinkSso() {
    await this.http.request("DELETE", "/v1/me/sso");
  }
}
