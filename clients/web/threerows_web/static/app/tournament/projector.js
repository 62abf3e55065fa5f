// A tournament for a wall: large, and with no need of a hand on the mouse.
import { useTimeout, useTitle } from "../hooks.js";
import { icon } from "../parts/icons.js";
import { DeadEnd } from "../parts/notices.js";
import { QrCode } from "../parts/qr-code.js";
import { h, html, useState } from "../ui.js";
import { counted } from "../words.js";
import { useTournament } from "./following.js";
import { RoundTables } from "./rounds.js";
import { Podium, Standings } from "./standings.js";
import { afterBreak, linkTo, namesIn, progress, traits } from "./wording.js";

const PAGE_EVERY = 10000;
const LINES_A_PAGE = 12;
const NAMES_A_PAGE = 24;

/**
 * What does not fit takes turns.
 * @template T
 * @param {readonly T[]} items @param {number} size @param {number} turn
 */
function pageOf(items, size, turn) {
  const start = (turn % Math.max(1, Math.ceil(items.length / size))) * size;
  return { start, items: items.slice(start, start + size) };
}

/** Nobody wants to type an id from a wall, so the link is a QR code too. @param {{link: string}} props */
function Invitation({ link }) {
  return html`${h(QrCode, { link })}
    <p class="address">${link
      .replace(/^https?:\/\//, "")
      .split(/(?<=\/)/)
      .map((part) => html`${part}<wbr />`)}</p>`;
}

/** @param {{id: string}} props */
export function ProjectorPage({ id }) {
  const { view, problem, lost } = useTournament(id);
  const [turn, setTurn] = useState(0);
  useTimeout(() => setTurn(turn + 1), PAGE_EVERY, turn);
  useTitle(view?.name ?? "");
  if (problem) return h(DeadEnd, { title: "No tournament to show", text: problem });
  if (!view) return html`<p class="empty" role="status">Connecting to the tournament…</p>`;

  const names = [...namesIn(view).values()].reverse();
  const tables = pageOf(view.pairings, view.seats > 2 ? 4 : 8, turn);
  const gathering = html`<div class="stack invitation">
      ${view.status === "waiting" && h(Invitation, { link: linkTo(id) })}
      <p class="quiet">${traits(view).join(" · ")}</p>
    </div>
    <div class="stack">
      <h2>${counted(view.entrants, "entrant")}</h2>
      <ul class="entrants">${pageOf(names, NAMES_A_PAGE, turn).items.map((name) => html`<li><bdi class="name">${name}</bdi></li>`)}</ul>
    </div>`;
  const underWay = html`<div>${h(Standings, { view, lines: pageOf(view.standings, LINES_A_PAGE, turn).items })}</div>
    <div class="stack">
      ${view.on_break && html`<p class="display">${afterBreak(view)}</p>`}
      ${
        view.podium.length
          ? h(Podium, { view })
          : h(RoundTables, { view, round: { pairings: tables.items, byes: view.byes }, first: tables.start + 1 })
      }
    </div>`;
  return html`<div class="felt projector">
    <header>
      <h1 class="name"><bdi>${view.name}</bdi></h1>
      <b class="display" role="status">${lost ? "Reconnecting…" : progress(view)}</b>
      <a href="/tournaments/${id}" aria-label="Leave the projector view">${icon("cross")}</a>
    </header>
    ${view.round ? underWay : gathering}
  </div>`;
}
