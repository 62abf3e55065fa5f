// The way from a replay to the analysis board.
import { sceneOf } from "../table/scene.js";
import { html } from "../ui.js";
import { addressOf, positionIn } from "./position.js";

/** @import { Scene } from "../table/scene.js" */

/**
 * After a move, it opens the position in which that move was made. Otherwise, the first or the last of the hand.
 * @param {{scene: Scene}} props Of a hand that has ended.
 */
export function BoardLink({ scene }) {
  const { hand, step, game, view } = scene;
  const moves = hand.events.filter((event) => "auto" in event && event.type !== "player_resigned");
  const move = moves.findLast(({ seq }) => seq <= step.event.seq) ?? moves[0];
  if (!move || !("auto" in move)) return null;
  const then = sceneOf({ ...scene, cursor: { ...scene.cursor, seq: move.seq - 1 } }, true);
  const position = positionIn(game, view.options, game.inView?.(then) ?? then.play, move.seat);
  return html`<a href=${addressOf("/analyse", position)}>Open this move in the analysis board</a>`;
}
