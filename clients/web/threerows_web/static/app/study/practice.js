// Practice at setting Fantasyland, or at any position in the address.
import { GAMES, gameFor } from "../games/index.js";
import { useTitle } from "../hooks.js";
import { useGames } from "../parts/house-rules.js";
import { DeadEnd, problemNote } from "../parts/notices.js";
import { navigate, redirect } from "../router.js";
import { h, html, range, typed, useLayoutEffect } from "../ui.js";
import { HAND, STUDIES, addressOf, drawn, heldIn, readPosition } from "./position.js";
import { Puzzle } from "./puzzle.js";

/** @import { Position } from "./position.js" */

const [PINEAPPLE, CLASSIC] = ["pineapple", "open-face"].map((id) => gameFor(id) ?? GAMES[0]);

/** A new deal of as many cards, under the same rules. @param {Position} position */
function dealtAgain(position) {
  const empty = { ...position, cards: {} };
  return addressOf("/practice", {
    ...empty,
    cards: { [HAND]: drawn(empty, STUDIES[empty.game.id].turn(empty).dealt) },
  });
}

/** @param {number} size @returns {Position} */
const fantasyland = (size) => ({
  game: size === 13 ? CLASSIC : PINEAPPLE,
  rules: size > 14 ? { fantasyland: "progressive" } : {},
  seats: 2,
  seat: 0,
  atOnce: [size, 0],
  cards: {},
});

export function PracticePage() {
  useTitle("Practice");
  const query = new URLSearchParams(location.search);
  const game = gameFor(query.get("game"));
  const { latest: games, problem } = useGames();
  useLayoutEffect(() => void (game || redirect(dealtAgain(fantasyland(14)))), []);
  const info = games?.find(({ id }) => id === game?.id);
  if (!game || !info) return problemNote(problem);
  const { position, problem: fault } = readPosition(game, info, query);
  const { dealt } = STUDIES[game.id].turn(position);
  if (fault || !dealt || heldIn(position).length !== dealt)
    return h(DeadEnd, { title: "No position to practise", text: fault ?? "This address lacks some of its cards." });

  const size = position.atOnce[position.seat];
  const onChange = (/** @type {Event} */ event) => navigate(dealtAgain(fantasyland(Number(typed(event)))));
  const sizes = html`<select aria-label="Cards" value=${size} onChange=${onChange}>
    ${range(5).map((more) => html`<option value=${13 + more}>${13 + more} cards</option>`)}
  </select>`;
  const next = html`<button class="button slim" onClick=${() => navigate(dealtAgain(position))}>New deal</button>`;
  const names = range(position.seats).map((seat) => (seat === position.seat ? "You" : game.seatName(seat)));
  return html`<div class="page study">
    <div class="cluster spread">
      <div><h1>${size ? "Practise Fantasyland" : "Practice"}</h1><p class="quiet">${game.name}: find the best way to set these cards.</p></div>
      ${size > 0 && sizes}
    </div>
    ${h(Puzzle, { position, names, next })}
  </div>`;
}
