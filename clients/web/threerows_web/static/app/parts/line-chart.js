// Lines over a shared scale.
import { html } from "../ui.js";

const [WIDTH, HEIGHT] = [600, 200];

/**
 * @param {object} props
 * @param {{name: string, values: number[]}[]} props.lines At most two, all as long. The first is drawn solid.
 * @param {[string, string]} props.ends What the first and the last value are of.
 * @param {(value: number) => string} props.format
 * @param {number} [props.base] A level to mark.
 */
export function LineChart({ lines, ends, format, base }) {
  const all = lines.flatMap(({ values }) => values).concat(base ?? []);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const y = (/** @type {number} */ value) => (high > low ? (HEIGHT * (high - value)) / (high - low) : HEIGHT / 2);
  const points = (/** @type {number[]} */ values) =>
    values.map((value, place) => `${(WIDTH * place) / (values.length - 1)},${y(value)}`).join(" ");
  const told = lines.map(({ name, values }) => `${name}: from ${format(values[0])} to ${format(values.at(-1) ?? 0)}.`);
  return html`<figure class="line-chart">
    <div class="fine" aria-hidden="true"><span>${format(high)}</span><span>${format(low)}</span></div>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label=${told.join(" ")}>
      ${base !== undefined && html`<path d="M0 ${y(base)}H${WIDTH}" />`}
      ${lines.map(({ values }, line) => html`<polyline class="line-${line}" points=${points(values)} />`)}
    </svg>
    <figcaption class="fine">
      <span>${ends[0]}</span>
      ${lines.length > 1 && html`<span class="cluster">${lines.map(({ name }, line) => html`<span class="key line-${line}">${name}</span>`)}</span>`}
      <span>${ends[1]}</span>
    </figcaption>
  </figure>`;
}
