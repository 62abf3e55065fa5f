// Small pieces of English.

/** With a true minus sign. @param {number} points @param {number} [digits] */
export function signed(points, digits = 0) {
  const size = Math.abs(points).toFixed(digits);
  return Number(size) === 0 ? size : (points > 0 ? "+" : "−") + size;
}

/** @param {number | null | undefined} chance */
export const percent = (chance) => `${Math.round(100 * (chance ?? 0))}%`;

/** The class that colours a gain or a loss. @param {number} points */
export const tone = (points) => (points > 0 ? "gain" : points < 0 ? "loss" : "");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A wire name such as `six_pairs`, in words. @param {string} name */
export const spelled = (name) => capitalised(name.replace(/_|(?<=[a-z])-/g, " "));

/** A name inside a sentence, fenced so that a right-to-left one cannot reorder its neighbours. @param {string} name */
export const isolated = (name) =>
  /[\u0590-\u08ff\ufb1d-\ufefc\u{10800}-\u{1efff}]/u.test(name) ? `\u2068${name}\u2069` : name;

/** @type {[string, number][]} */
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** In the largest unit that fits exactly. @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? UNITS[3];
  return counted(seconds / size, unit);
}

/** @param {number} time */
export function ago(time) {
  const seconds = (Date.now() - time) / 1000;
  if (seconds < 60) return "just now";
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];
  return `${counted(Math.floor(seconds / size), unit)} ago`;
}

/** @param {number} seconds */
export function countdown(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return hours ? `${hours}h ${minutes}m` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Names fit for a sentence. Seats that share one are told apart by their numbers, counted from 1.
 * @param {readonly string[]} names By seat; empty for a free one.
 */
export function toldApart(names) {
  const plain = (/** @type {string} */ name) => name.normalize("NFKC").toLowerCase();
  const shared = (/** @type {readonly string[]} */ among, /** @type {string} */ name) =>
    name !== "" && among.filter((other) => plain(other) === plain(name)).length > 1;
  const numbered = names.map((name, seat) => name && `${isolated(name)} (${seat + 1})`);
  const apart = names.map((name, seat) => (shared(names, name) ? numbered[seat] : isolated(name)));
  return apart.some((name) => shared(apart, name)) ? numbered : apart; // someone may be called “Kay (2)”
}

/** What to call each seat of a table. @param {{seats: readonly ({name: string} | null)[]}} table */
export const seatNames = ({ seats }) => toldApart(seats.map((occupant) => occupant?.name ?? ""));

/** In the reader's time zone. @param {number} time */
export const moment = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
