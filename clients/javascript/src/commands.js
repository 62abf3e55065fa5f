// Turning a caller's command into what goes on the wire.

import { ThreeRowsError } from "./errors.js";

/** @import * as Wire from "./types.js" */

/**
 * @template Command
 * @typedef {Command extends unknown ? Omit<Command, "id"> & {id?: string} : never} WithoutId
 */

/**
 * A command as you give it: the SDK adds `id`, a move's `hand` and a join's `entropy` where they are missing.
 * @typedef {WithoutId<Wire.Command>} Draft
 */

const MOVES = new Set(["place", "arrange", "surrender", "declare", "set_cards"]);
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
const MAX_ID_LENGTH = 64;
const MAX_COMMAND_BYTES = 64 * 1024 - 100; // Less the room for a table's id.

export function freshId() {
  return randomText(12);
}

function freshEntropy() {
  return randomText(22);
}

/** @param {Draft} command */
export function lacksHand(command) {
  return MOVES.has(command.type) && !("hand" in command && command.hand);
}

/**
 * @param {Draft} command
 * @param {number} hand The hand in play; 0 if there is none.
 * @returns {Wire.Command}
 */
export function completed(command, hand) {
  const whole = { ...command, id: command.id ?? freshId() };
  if (whole.type === "join") whole.entropy ??= freshEntropy();
  // A move made before the deal is meant for the first hand.
  if (lacksHand(whole)) Object.assign(whole, { hand: hand || 1 });
  // The server could not say which command it had refused.
  if (typeof whole.id !== "string" || !whole.id || [...whole.id].length > MAX_ID_LENGTH) {
    throw new ThreeRowsError("bad_request", `A command's \`id\` is text of 1 to ${MAX_ID_LENGTH} characters.`);
  }
  // The server would close a socket on it, and each new socket would send it again.
  if (new TextEncoder().encode(JSON.stringify(whole)).length > MAX_COMMAND_BYTES) {
    throw new ThreeRowsError("too_large", "A command can hold at most 64 KiB.");
  }
  return whole;
}

/**
 * Six random bits a character. Unlike `randomUUID`, `getRandomValues` also exists on plain HTTP.
 * @param {number} length
 */
function randomText(length) {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => ALPHABET[byte % 64]).join("");
}
