import { useIdentity } from "../identity.js";
import { preferences, usePreferences } from "../preferences.js";
import { h, html } from "../ui.js";
import { Choice, Switch, setting } from "./controls.js";
import { icon } from "./icons.js";

const LINKS = [
  ["/", "Play"],
  ["/rules", "How to play"],
  ["/leaderboard", "Leaderboard"],
  ["/scorer", "Scorer"],
];

/** @param {{path: string}} props */
export function Header({ path }) {
  const { player } = useIdentity();
  const chosen = usePreferences();
  const theme = h(Choice, {
    label: "Theme",
    options: [
      ["auto", "Auto"],
      ["light", "Light"],
      ["dark", "Dark"],
    ],
    value: chosen.theme,
    onChange: (theme) => preferences.set({ ...chosen, theme }),
  });
  const colours = h(Switch, {
    label: "Four-colour deck",
    value: chosen.fourColours,
    onChange: (fourColours) => preferences.set({ ...chosen, fourColours }),
  });
  return html`<header class="masthead" data-at-table=${path.startsWith("/t/") || undefined}>
    <a class="brand display" href="/"><img src="/static/icon.svg" alt="" width="28" height="28" />Three Rows</a>
    <nav aria-label="Site">
      ${LINKS.map(
        ([href, text]) => html`<a href=${href} aria-current=${href === path ? "page" : undefined}>
        ${text}
      </a>`,
      )}
    </nav>
    <a class="button slim bare account" href="/me">
      ${icon("person")}<bdi class="clipped">${player?.name ?? "Sign in"}</bdi>
    </a>
    <button class="button slim bare" popovertarget="appearance" aria-label="Appearance">${icon("look")}</button>
    <div id="appearance" class="panel" popover="auto">
      ${setting("Theme", "", theme)}${setting("Four-colour deck", "Blue diamonds, green clubs.", colours)}
    </div>
  </header>`;
}
