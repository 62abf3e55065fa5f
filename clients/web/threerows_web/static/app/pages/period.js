// Choosing the time that a leaderboard covers. Days begin in the reader's time zone.
import { Choice } from "../parts/controls.js";
import { h, html, typed } from "../ui.js";

/** @import { Changes } from "../router.js" */

/** @type {[string, string][]} */
const PERIODS = [
  ["", "Ratings"],
  ["month", "This month"],
  ["year", "This year"],
  ["dates", "Dates"],
];

/**
 * The period in the address, and its controls. `span` is null for ratings, which cover all time.
 * @param {URLSearchParams} query
 * @param {(changes: Changes) => void} change
 */
export function periodChoice(query, change) {
  const [period] = PERIODS.find(([name]) => name === query.get("period")) ?? PERIODS[0];
  const onChange = (/** @type {string} */ period) => change({ period: period || null });
  const field = (/** @type {string} */ name, /** @type {string} */ label) => html`<label>
    ${label} <input type="date" max="9999-12-31" value=${query.get(name) ?? ""}
      onChange=${(/** @type {Event} */ event) => change({ [name]: typed(event) || null })} />
  </label>`;
  const span = period ? spanOf(period, query) : null;
  return {
    span,
    problem: span && (span.since ?? 0) >= (span.until ?? Infinity) ? "The first date is after the last." : "",
    choice: h(Choice, { label: "Period", options: PERIODS, value: period, onChange }),
    dates: period === "dates" && html`<div class="cluster dates">${field("from", "From")}${field("to", "to")}</div>`,
  };
}

/** @param {string} period @param {URLSearchParams} query @returns {{since?: number, until?: number}} */
function spanOf(period, query) {
  if (period === "dates") return { since: startOf(query.get("from"), 0), until: startOf(query.get("to"), 1) };
  const today = new Date();
  return { since: new Date(today.getFullYear(), period === "month" ? today.getMonth() : 0).getTime() };
}

/** When a day begins, or one so many days later. A year that is still being typed is no bound yet.
 * @param {string | null} day @param {number} later */
function startOf(day, later) {
  const start = new Date(`${day}T00:00`);
  const time = start.setDate(start.getDate() + later);
  return time > 0 ? time : undefined;
}
