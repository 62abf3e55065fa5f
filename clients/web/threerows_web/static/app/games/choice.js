import { Choice } from "../parts/controls.js";
import { setQuery } from "../router.js";
import { h, useState } from "../ui.js";
import { GAMES, gameFor } from "./index.js";

/** @import { Listing } from "./index.js" */

/** The game that a screen is about, kept in the address, and the control that changes it. @returns {[Listing, unknown]} */
export function useGameChoice() {
  const [game, setGame] = useState(() => gameFor(new URLSearchParams(location.search).get("game")) ?? GAMES[0]);
  const onChange = (/** @type {Listing} */ chosen) => {
    setGame(chosen);
    setQuery({ game: chosen.id });
  };
  /** @type {[Listing, string][]} */
  const options = GAMES.map((game) => [game, game.name]);
  return [game, h(Choice, { label: "Game", options, value: game, onChange })];
}
