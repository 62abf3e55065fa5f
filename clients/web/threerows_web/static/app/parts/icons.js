import { html } from "../ui.js";

const PATHS = {
  first: "M6 5v14M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  play: "M8 5v14l11-7z",
  pause: "M9 5v14M15 5v14",
  forward: "M9 6l7 6-7 6",
  last: "M18 5v14M6 6l7 6-7 6",
  tick: "M5 13l4.5 4.5L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  link: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  shield: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6zM9 12l2 2 4-4",
  chart: "M4 4v16h16M7 15l4-5 3 3 5-7",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  bot: "M5 9h14v10H5zM12 9V5M9.5 13v2M14.5 13v2M2 13v2M22 13v2",
  bolt: "M13 3L5 14h6l-1 7 8-11h-6z",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20c1-6 13-6 14 0",
  plus: "M12 5v14M5 12h14",
  look: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h5M12 12h8M12 16h5",
  spark: "M12 3c1 6 3 8 9 9-6 1-8 3-9 9-1-6-3-8-9-9 6-1 8-3 9-9",
};

/** @typedef {keyof typeof PATHS} IconName */

/** Decoration only: what it stands beside must carry the name. @param {IconName} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
