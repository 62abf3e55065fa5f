// A game's options, as a form and as tags. Both are built from its JSON Schema, so a new option needs no code here.
import { gameFor } from "../games/index.js";
import { useAnswer } from "../hooks.js";
import { h, html, typed } from "../ui.js";
import { spelled } from "../words.js";
import { Choice, Switch, setting } from "./controls.js";
import { problemNote } from "./notices.js";

/** @import { GameInfo } from "../../sdk/types.js" */
/** @import { Changes } from "../router.js" */
/**
 * @typedef {object} Option
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [type]
 * @property {string[]} [enum]
 * @property {any} [default]
 * @property {number} [minimum]
 * @property {number} [maximum]
 */
/** @typedef {Record<string, any>} Rules */

/** The games that this server plays. */
export const useGames = () => useAnswer((client) => client.games(), []);

/** @param {GameInfo} game @returns {[string, Option & {title: string}][]} */
export function optionsOf(game) {
  const options = /** @type {Record<string, Option>} */ (game.options.properties ?? {});
  return Object.entries(options).map(([name, option]) => [name, { title: spelled(name), ...option }]);
}

/**
 * The table size that an option needs, if `seats` is not it.
 * @param {GameInfo} game @param {string} name @param {number} seats
 */
function seatsLacking(game, name, seats) {
  const needed = gameFor(game.id)?.optionSeats?.[name];
  return needed === seats ? undefined : needed;
}

/** What the text of a field or an address means; undefined if nothing. @param {Option} option @param {string} text */
function valueOf({ type, enum: values, minimum = 0, maximum = Infinity }, text) {
  if (type === "boolean") return text === "true";
  if (values) return values.find((value) => value === text);
  return /^\d+$/.test(text) && Number(text) >= minimum && Number(text) <= maximum ? Number(text) : undefined;
}

/** The query parameter that holds an option. @param {string} game @param {string} name */
export const ruleKey = (game, name) => `${game}.${name}`;

/**
 * The rules that a query chooses and that apply at this many seats. `problems` are by option.
 * @param {GameInfo} game @param {URLSearchParams} query @param {number} seats
 */
export function readRules(game, query, seats) {
  /** @type {Rules} */
  const rules = {};
  /** @type {Record<string, string>} */
  const problems = {};
  for (const [name, option] of optionsOf(game)) {
    const text = query.get(ruleKey(game.id, name));
    if (text === null || seatsLacking(game, name, seats)) continue;
    const value = valueOf(option, text);
    if (value !== undefined) rules[name] = value;
    else if (!option.enum)
      problems[name] = `${option.title} takes a whole number from ${option.minimum} to ${option.maximum}.`;
  }
  return { rules, problems };
}

/** @param {{game: GameInfo, seats: number, query: URLSearchParams, onChange: (changes: Changes) => void}} props */
export function HouseRules({ game, seats, query, onChange: change }) {
  const { rules, problems } = readRules(game, query, seats);
  const lines = optionsOf(game).map(([name, option]) => {
    const [key, label, value] = [ruleKey(game.id, name), option.title, rules[name] ?? option.default];
    const onChange = (/** @type {string | boolean} */ chosen) => change({ [key]: chosen });
    const needed = seatsLacking(game, name, seats);
    const about = `${option.description ?? ""}${needed ? ` It needs ${needed} players.` : ""}`;
    if (option.type === "boolean")
      return setting(label, about, h(Switch, { label, value, disabled: Boolean(needed), onChange }));
    if (option.enum) {
      const values = [option.default, ...option.enum.filter((other) => other !== option.default)];
      /** @type {[string, string][]} */
      const options = values.map((name) => [name, spelled(name)]);
      return setting(label, about, h(Choice, { label, options, value, onChange }));
    }
    return setting(label, about, [
      html`<input type="number" required aria-label=${label} min=${option.minimum} max=${option.maximum}
        aria-invalid=${name in problems} value=${query.get(key) ?? value}
        onInput=${(/** @type {Event} */ event) => onChange(typed(event))} />`,
      problemNote(problems[name]),
    ]);
  });
  return html`<div key=${game.id}>${lines}</div>`;
}

/** The table size in a query, or the game's largest. @param {GameInfo} game @param {URLSearchParams} query */
export const seatsIn = (game, query) =>
  game.seats.find((count) => count === Number(query.get("seats"))) ?? Math.max(...game.seats);

/** The rules that differ from the published ones. @param {GameInfo | undefined} game @param {Rules} rules */
export function changedRules(game, rules) {
  return (game ? optionsOf(game) : [])
    .filter(([name, option]) => (rules[name] ?? option.default) !== option.default)
    .map(([name, { title, description }]) => ({
      text: rules[name] === true ? title : `${title}: ${rules[name]}`,
      description,
    }));
}
