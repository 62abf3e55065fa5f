// The best game in play, and then the next.
import { useAnswer, useTimeout, useTitle } from "../hooks.js";
import { problemNote } from "../parts/notices.js";
import { traits } from "../parts/table-list.js";
import { setQuery } from "../router.js";
import { h, html, useLayoutEffect, useState } from "../ui.js";
import { bestInPlay } from "./live.js";
import { lookingBack, useSpectator } from "./spectator.js";

const RESULT_PAUSE = 8000;
const IDLE_PAUSE = 90_000;
const MOST_REMEMBERED = 100;

export function TvPage() {
  const [shown, setShown] = useState({ id: "", over: true, asked: false });
  // A table that was left for being idle is not shown again until it has moved.
  const [left, setLeft] = useState(/** @type {{table: string, seq: number}[]} */ ([]));
  const held = lookingBack.use() && !shown.asked;
  const { value, problem } = useAnswer(
    shown.over && !held ? (client) => bestInPlay(client) : null,
    [shown.id, left[0]],
    {
      every: 3000,
    },
  );
  const next = value?.find(({ table, seq }) => !left.some((other) => other.table === table && other.seq >= seq));
  useLayoutEffect(() => {
    if (!shown.over || !next) return;
    setQuery({ at: null }); // a moment of the last game
    setShown({ id: next.table, over: false, asked: false });
  }, [next, shown.over]);
  useTitle("TV");

  const onOver = (/** @type {{table: string, seq: number}} */ { table, seq }, asked = false) => {
    setLeft([{ table, seq }, ...left].slice(0, MOST_REMEMBERED));
    setShown({ ...shown, over: true, asked });
  };
  if (shown.id) return h(Programme, { key: shown.id, ...shown, onOver });
  return html`<div class="page narrow dead-end">
    <h1>TV</h1>
    ${problemNote(problem)}
    <p class="quiet" role="status">
      ${value ? "No game is on. This page shows the next one as soon as it starts." : "Looking for a game…"}
    </p>
    <a class="button primary" href="/watch">Replay a finished game</a>
  </div>`;
}

/** @param {{id: string, over: boolean, onOver: (table: {table: string, seq: number}, asked: boolean) => void}} props */
function Programme({ id, over, onOver }) {
  const { view, game, board } = useSpectator(id);
  const pause = view?.status === "playing" ? IDLE_PAUSE : RESULT_PAUSE;
  const end = (asked = false) => onOver({ table: id, seq: view?.status === "playing" ? view.seq : Infinity }, asked);
  useTimeout(lookingBack.use() || over ? null : end, pause, `${pause} ${view?.seq}`);
  return html`<div class="table-page">
    <div>${board}</div>
    <section class="rail"><div class="panel stack about">
      <h1>${game?.name ?? "TV"}</h1>
      ${view && html`<p class="cluster">${traits(view).map((trait) => html`<span class="tag">${trait}</span>`)}</p>`}
      <p class="fine" role="status">
        ${over ? "Waiting for the next game." : "The best game in play. When it ends, the next comes on."}
      </p>
      <div class="cluster">
        <a class="button slim" href="/t/${id}">Stay with this game</a>
        ${!over && html`<button class="button slim" onClick=${() => end(true)}>Another game</button>`}
      </div>
    </div></section>
  </div>`;
}
