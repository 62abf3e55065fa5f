// How this browser likes the page to look and sound.
import { SavedStore } from "./store.js";
import { useLayoutEffect } from "./ui.js";

export const preferences = new SavedStore("preferences", { theme: "auto", fourColours: false, sound: false });

/** A hook: the preferences, kept on the root element where the style sheets read them. */
export function usePreferences() {
  const chosen = preferences.use();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen.theme;
    document.documentElement.toggleAttribute("data-four-colours", chosen.fourColours);
  }, [chosen]);
  return chosen;
}
