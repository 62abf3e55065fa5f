import { pushedTo, useIdentity } from "../identity.js";
import { lazy } from "../lazy.js";
import { preferences, usePreferences } from "../preferences.js";
import { useSignInLink } from "../router.js";
import { sound } from "../sound.js";
import { h, html, useEffect } from "../ui.js";
import { Choice, Switch, setting } from "./controls.js";
import { icon } from "./icons.js";

const ICON = new URL("../../icon.svg", import.meta.url).href;
const LINKS = [
  ["/", "Play"],
  ["/watch", "Watch"],
  ["/tournaments", "Tournaments"],
  ["/rules", "How to play"],
  ["/leaderboard", "Leaderboard"],
  ["/analyse", "Analyse"],
  ["/scorer", "Scorer"],
];

const Notices = lazy(async () => (await import("../matchmaking/notices.js")).Notices);

/** Screens that are full to the edge with what a notice must not cover. */
const FULL = /^\/(t\/|tv|scorer|replay|analyse|practice)|\/projector\/?$/;

/** @param {{path: string}} props */
export function Header({ path }) {
  const { player } = useIdentity();
  const signInLink = useSignInLink();
  useEffect(() => {
    if (pushedTo.value && pushedTo.value !== player?.id) import("../account/push.js").then(({ stop }) => stop());
  }, [player?.id]);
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
  const sounds = h(Switch, {
    label: "Sound",
    value: Boolean(chosen.sound),
    onChange: (on) => {
      preferences.set({ ...chosen, sound: on });
      sound("turn");
    },
  });
  return html`<header class="masthead" data-at-table=${/^\/t\/[^/]+\/?$/.test(path) || path === "/tv" || undefined}>
    <a class="brand display" href="/"><img src=${ICON} alt="" width="28" height="28" />Three Rows</a>
    <nav aria-label="Site">
      ${LINKS.map(
        ([href, text]) => html`<a href=${href}
        aria-current=${href === path ? "page" : undefined}>
        ${text}
      </a>`,
      )}
    </nav>
    ${player && h(Notices, { key: player.id, player, folded: FULL.test(path) })}
    <a class="button slim bare account" href=${player || path === "/me" ? "/me" : signInLink}>
      ${icon("person")}<bdi class="name">${player?.name ?? "Sign in"}</bdi>
    </a>
    <button class="button slim bare" popovertarget="appearance" aria-label="Appearance" title="Appearance and sound">${icon("look")}</button>
    <div id="appearance" class="panel" popover="auto">
      ${setting("Theme", "", theme)}${setting("Four-colour deck", "Blue diamonds, green clubs.", colours)}
      ${setting("Sound", "For your turn, and a clock about to run out.", sounds)}
    </div>
  </header>`;
}
