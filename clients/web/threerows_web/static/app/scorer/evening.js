// This browser's own sheet, which outlasts Back, a reload and a closed tab. A link that someone sent opens as it is.
import { SavedStore } from "../store.js";

const saved = new SavedStore("evening", "");

/** From now on, this entry of the history is the browser's own sheet. */
export const adopt = () => history.replaceState({ evening: true }, "");

/** Put the saved sheet in the address, unless that holds another. */
export function resume() {
  const asked = new URLSearchParams(location.search);
  if (!history.state?.evening && [...asked.keys()].some((name) => name !== "game")) return;
  const query = new URLSearchParams(saved.value);
  if (asked.has("game") && !history.state?.evening) query.set("game", asked.get("game") ?? "");
  history.replaceState({ evening: true }, "", `${location.pathname}${query.size ? "?" : ""}${query}`);
}

export function keep() {
  if (history.state?.evening && location.pathname.startsWith("/scorer")) saved.set(location.search);
}
