// A game's options, as a form and as tags. Both are built from its JSON Schema, so a new option needs no code here.
import { useAnswer } from "../hooks.js";
import { h, html, typed } from "../ui.js";
import { spelled } from "../words.js";
import { Choice, Switch, setting } from "./controls.js";

/** @import { GameInfo } from "../../sdk/types.js" */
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
function optionsOf(game) {
  const options = /** @type {Record<string, Option>} */ (game.options.properties ?? {});
  return Object.entries(options).map(([name, option]) => [name, { title: spelled(name), ...option }]);
}

/** @param {Option & {title: string}} option @param {any} value @param {(value: unknown) => void} onChange */
function control(option, value, onChange) {
  const label = option.title;
  if (option.type === "boolean") return h(Switch, { label, value, onChange });
  if (option.enum) {
    const values = [option.default, ...option.enum.filter((other) => other !== option.default)];
    /** @type {[string, string][]} */
    const options = values.map((name) => [name, spelled(name)]);
    return h(Choice, { label, options, value, onChange });
  }
  return html`<input type="number" required aria-label=${label} min=${option.minimum} max=${option.maximum}
    value=${value} onInput=${(/** @type {Event} */ event) => onChange(typed(event) && Number(typed(event)))} />`;
}

/** @param {{game: GameInfo, rules: Rules, onChange: (rules: Rules) => void}} props */
export function HouseRules({ game, rules, onChange }) {
  const lines = optionsOf(game).map(([name, option]) => {
    const change = (/** @type {unknown} */ value) => onChange({ ...rules, [name]: value });
    return setting(option.title, option.description ?? "", control(option, rules[name] ?? option.default, change));
  });
  return html`<div key=${game.id}>${lines}</div>`;
}

/** The rules that differ from the published ones. @param {GameInfo | undefined} game @param {Rules} rules */
export function changedRules(game, rules) {
  return (game ? optionsOf(game) : [])
    .filter(([name, option]) => (rules[name] ?? option.default) !== option.default)
    .map(([name, { title, description }]) => ({
      text: rules[name] === true ? title : `${title}: ${rules[name]}`,
      description,
    }));
}
