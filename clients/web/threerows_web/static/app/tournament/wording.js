// A tournament in words.
import { gameFor } from "../games/index.js";
import { counted, duration, isolated, listed } from "../words.js";

/** @import { Standing, TournamentSummary, TournamentView } from "../../sdk/types.js" */

/** @type {Record<number, string>} */
const TWELFTHS = { 0: "", 2: "⅙", 3: "¼", 4: "⅓", 6: "½", 8: "⅔", 9: "¾", 10: "⅚" };

/** As on a chess crosstable: 2½. @param {number} points */
export function pointsText(points) {
  const twelfths = Math.round(points * 12);
  const [whole, part] = [Math.floor(twelfths / 12), TWELFTHS[twelfths % 12]];
  return part === undefined ? points.toFixed(2) : `${whole || (part ? "" : 0)}${part}`;
}

/** @param {number} place */
export function ordinal(place) {
  /** @type {Record<string, string>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return place + (endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th");
}

/** @param {number} time */
export const dayAndTime = (time) =>
  new Intl.DateTimeFormat(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  }).format(time);

/** @param {string} id */
export const linkTo = (id) => `${location.origin}/tournaments/${id}`;

/** What is played, in a few words each. @param {TournamentSummary} tournament */
export const traits = (tournament) =>
  [
    gameFor(tournament.game)?.name ?? tournament.game,
    tournament.format === "swiss" ? "Swiss" : "Round robin",
    tournament.status === "waiting" && tournament.rounds && counted(tournament.rounds, "round"),
    tournament.seats > 2 && `Tables of ${tournament.seats}`,
    `${counted(tournament.hands, "hand")} a round`,
    `${duration(tournament.turn_seconds)} a move`,
    tournament.rated && "Rated",
    tournament.private && "Private",
  ].filter((trait) => typeof trait === "string");

/** How far it has come. @param {TournamentSummary & {on_break?: boolean}} tournament */
export function progress({ status, starts, round, rounds, reason, podium, on_break }) {
  if (on_break) return `Break after round ${round} of ${rounds}`;
  if (status === "waiting") return starts ? `Starts ${dayAndTime(starts)}` : "Open for entries";
  if (status === "playing") return round ? `Round ${round} of ${rounds}` : "Drawing the first round";
  if (reason === "abandoned") return round ? `Cancelled in round ${round}` : "Cancelled";
  const winners = podium.filter(({ place }) => place === 1).map(({ name }) => isolated(name));
  if (!winners.length) return "Ended with no winner";
  return winners.length > 2 ? "Ended in a tie" : `Won by ${listed(winners)}`;
}

/** Each entrant's name by id. Those who share one are told apart by the start of their id. @param {TournamentView} view */
export function namesIn({ standings }) {
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const { name } of standings) uses.set(name, (uses.get(name) ?? 0) + 1);
  const shown = (/** @type {Standing} */ { player, name }) =>
    uses.get(name) === 1 ? name : `${name} (${player.slice(0, 3)})`;
  return new Map(standings.map((line) => [line.player, shown(line)]));
}

/** What a break is waiting for. @param {TournamentView} view */
export function afterBreak({ round, resumes }) {
  const time = resumes && new Date(resumes).toLocaleTimeString(undefined, { timeStyle: "short" });
  return `Round ${round + 1} starts ${time ? `at ${time}` : "when the host says"}.`;
}
