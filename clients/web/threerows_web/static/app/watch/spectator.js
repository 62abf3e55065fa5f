// A table as any stranger sees it: the cards and the timeline, and nothing to act with.
import { useGame } from "../games/index.js";
import { Store } from "../store.js";
import { useConnection } from "../table/connection.js";
import { Stage, useScene } from "../table/stage.js";
import { h, html, useEffect } from "../ui.js";

/** @import { TableProps } from "../table/page.js" */

/** Whether the viewer has picked an earlier moment. */
export const lookingBack = new Store(false);

/** @param {TableProps} table */
function Board(table) {
  const { scene } = useScene(table);
  useEffect(() => {
    lookingBack.set(scene.cursor.mode === "past");
    return () => lookingBack.set(false);
  }, [scene.cursor.mode]);
  return h(Stage, { scene });
}

/**
 * A hook: the table's present view, and what to draw. No key is sent, even for a player of that table.
 * @param {string} id
 */
export function useSpectator(id) {
  const { current, ready } = useConnection(id, { anonymous: true });
  const view = ready?.view;
  const game = useGame(view?.game);
  const note = (/** @type {string} */ text) => html`<p class="empty" role="status">${text}</p>`;
  let board;
  if (current?.error) board = note(current.error.message);
  else if (!ready || !view || game === undefined) board = note("Connecting to the table…");
  else if (!game) board = note("This page cannot draw that game. Try a reload.");
  else if (!view.hand) board = note(view.status === "ended" ? "This table never filled." : "Waiting for players…");
  else board = h(Board, { connection: ready, view, game });
  const lost = current?.state === "reconnecting" && html`<p class="banner lost">Connection lost. Reconnecting…</p>`;
  return { view, game, board: html`<div role="status">${lost}</div>${board}` };
}
