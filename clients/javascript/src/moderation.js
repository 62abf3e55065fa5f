// The moderators' routes. A `game` here is the id of a table or of a tournament.

import { AccountRoutes } from "./account.js";

/** @import * as Wire from "./types.js" */
/** @typedef {{limit?: number, cursor?: string | null}} Paging */
/** @typedef {{reason?: string}} Why */

/** @param {string[]} parts */
const under = (...parts) => ["/v1/moderation", ...parts.map(encodeURIComponent)].join("/");

/** The part of `Client` at which anyone but a moderator gets `not_moderator`. */
export class ModerationRoutes extends AccountRoutes {
  /** @returns {Promise<Wire.ServerState>} */
  serverState() {
    return this.http.json("GET", under("state"));
  }

  /** @param {Paging & {player?: string, closed?: boolean}} [query] @returns {Promise<Wire.ReportList>} */
  reports(query) {
    return this.http.json("GET", under("reports"), { query });
  }

  /** @param {string} report @param {Why} [why] */
  async closeReport(report, why) {
    await this.http.request("POST", under("reports", report, "close"), { body: { ...why } });
  }

  /** @param {Paging & {player?: string}} [query] @returns {Promise<Wire.ActionList>} */
  moderationLog(query) {
    return this.http.json("GET", under("log"), { query });
  }

  /**
   * @param {string} [q] Part of a name, or an id.
   * @param {Paging & {banned?: boolean}} [query] @returns {Promise<Wire.MemberList>}
   */
  members(q, query) {
    return this.http.json("GET", under("players"), { query: { q, ...query } });
  }

  /** @param {string} player @returns {Promise<Wire.Member>} */
  member(player) {
    return this.http.json("GET", under("players", player));
  }

  /**
   * @param {string} player @param {string} reason @param {{until?: number | null, void?: boolean}} [terms]
   * @returns {Promise<Wire.Member>}
   */
  ban(player, reason, terms) {
    return this.http.json("PUT", under("players", player, "ban"), { body: { reason, ...terms } });
  }

  /** @param {string} player @returns {Promise<Wire.Member>} */
  liftBan(player) {
    return this.http.json("DELETE", under("players", player, "ban"));
  }

  /** @param {string} player @param {string} name @param {Why} [why] @returns {Promise<Wire.Member>} */
  renameMember(player, name, why) {
    return this.http.json("PUT", under("players", player, "name"), { body: { name, ...why } });
  }

  /** A link for a player who is locked out. @param {string} player @returns {Promise<Wire.SignInLink>} */
  helpSignIn(player) {
    return this.http.json("POST", under("players", player, "sign-in-links"));
  }

  /** @param {string} game @param {Why} [why] */
  async endGame(game, why) {
    await this.http.request("POST", under("games", game, "end"), { body: { ...why } });
  }

  /** @param {string} game @param {string} title @param {Why} [why] */
  async retitle(game, title, why) {
    await this.http.request("PUT", under("games", game, "title"), { body: { title, ...why } });
  }

  /** @param {string} game @param {string} player @param {string} line */
  async deleteLine(game, player, line) {
    await this.http.request("DELETE", under("games", game, "chat"), { query: { player, line } });
  }

  /** @param {Paging} [query] @returns {Promise<Wire.SignupCodeList>} */
  signupCodes(query) {
    return this.http.json("GET", under("signup-codes"), { query });
  }

  /** @param {number} [uses] @returns {Promise<Wire.SignupCode>} */
  createSignupCode(uses) {
    return this.http.json("POST", under("signup-codes"), { body: { uses } });
  }

  /** @param {string} id */
  async revokeSignupCode(id) {
    await this.http.request("DELETE", under("signup-codes", id));
  }
}
