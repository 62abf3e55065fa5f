// What a player is told on every page: a challenge, a game that has started, their turn, a search that goes on.
import { gameFor } from "../games/index.js";
import { attention, useAction } from "../hooks.js";
import { ask } from "../identity.js";
import { changedRules, useGames } from "../parts/house-rules.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { traits } from "../parts/table-list.js";
import { address, navigate } from "../router.js";
import { sound } from "../sound.js";
import { noteOn, notesOn, useTableNotes } from "../store.js";
import { sitDown } from "../table/opening.js";
import { h, html, useEffect, useState } from "../ui.js";
import { counted, listed, seatNames } from "../words.js";
import { useNames } from "./names.js";
import { awaitsMe, company, isInvited, isOwner, ownTables } from "./own-tables.js";
import { useOnline } from "./stay-online.js";

/** @import { Credentials, Summary } from "../../sdk/types.js" */
/** @import { OwnTable } from "./own-tables.js" */
/** @import { Change } from "./stay-online.js" */

/** The most urgent first, each with its words for the tab's title. */
const TITLES = {
  turn: "Your turn",
  started: "Your game has started",
  drawn: "Your table is ready",
  awaited: "Your opponent is waiting",
  challenge: "You are challenged",
  rematch: "Rematch offered",
  ended: "",
  removed: "",
  withdrawn: "",
  declined: "",
  closed: "",
  dropped: "",
  seeking: "",
};
/** What the button says where notices are folded. @type {Record<keyof typeof TITLES, string>} */
const BUTTONS = {
  turn: "Your move elsewhere",
  started: "Another game began",
  drawn: "Your table is ready",
  awaited: "Your opponent is waiting",
  challenge: "You are challenged",
  rematch: "Rematch offered",
  ended: "A game has ended",
  removed: "Removed from a table",
  withdrawn: "Challenge withdrawn",
  declined: "Invitation declined",
  closed: "A table closed",
  dropped: "Search called off",
  seeking: "Still looking",
};
const KINDS = Object.keys(TITLES);
const MOST_SHOWN = 3;
const MOST_FOLDED = 20;

/** @typedef {{kind: keyof typeof TITLES, view: Summary}} Notice */

/** Dismissing one turn's notice does not dismiss the next. @param {Notice} notice */
const nameOf = ({ kind, view }) => (kind === "turn" ? `turn ${view.hand} ${view.to_act.length > 1 || view.seq}` : kind);

/** @param {string} table */
const isOnScreen = (table) => location.pathname.replace(/\/$/, "") === `/t/${table}`;

/** What an open table has to say. @param {OwnTable} own @param {string} player @returns {Notice["kind"] | null} */
function kindOf(own, player) {
  const { view } = own;
  const unseated = view.status === "waiting" && view.seat === null && view.rated && isOwner(view, player);
  if (unseated && company(own).seated.length && !view.rematch_of) return "awaited";
  if (isInvited(view, player)) {
    if (view.tournament) return "drawn";
    if (view.rematch_of) return company(own).there.length && !isOnScreen(view.rematch_of) ? "rematch" : null;
    return view.host === player ? null : "challenge";
  }
  if (view.seat === null || view.seats[view.seat]?.resigned) return null;
  if (view.status === "waiting") return view.queue && "seeking";
  return awaitsMe(view) ? "turn" : notesOn(view.table).visited ? null : "started";
}

/** What is left to say of a table that is no longer the player's. @param {Change} change @param {string} player */
function farewell({ before, view, missed, removed }, player) {
  if (!before) return null;
  if (view.status === "ended" && view.hand && view.seat !== null) {
    if (isOnScreen(view.table)) noteOn(view.table, { dismissed: "ended" }); // for the other tabs
    return before.seats[view.seat]?.resigned ? null : "ended";
  }
  if (before.status !== "waiting" || before.tournament || isOnScreen(view.table)) return null;
  if (removed) return "removed";
  if (before.queue) return before.seat !== null && view.seat === null && missed ? "dropped" : null;
  if (view.status !== "ended" || view.hand || view.rematch || view.declined.includes(player)) return null;
  if (before.seat === null && !isOwner(view, player)) return view.rematch_of ? null : "withdrawn";
  if (view.declined.length > before.declined.length) return "declined";
  return isOwner(view, player) && !missed ? null : "closed";
}

/** @param {Summary} view */
function outcomeOf({ winners, seat, reason }) {
  if (!winners?.length) return reason === "completed" ? "It was a draw." : "It has no winner.";
  return `You ${winners.includes(seat ?? -1) ? "won" : "lost"}${reason === "timeout" ? " on time" : ""}.`;
}

/** Whether a clock is running at the table on screen, against another person. */
const isBusy = () =>
  ownTables.value.some(
    (own) => own.view.deadline && isOnScreen(own.view.table) && company(own).seated.length && own.view.seat !== null,
  );

/** A rated clock is running, so whoever waited for a match is taken to it. @param {Change} change */
function goIfPaired({ before, view }) {
  const hurried = view.rated && (view.turn_seconds ?? 0) < 3600 && !view.tournament;
  if (!hurried || before?.status !== "waiting" || before.seat === null || view.status !== "playing") return;
  const go = () => {
    const unseen = !notesOn(view.table).visited && ownTables.value.some((own) => own.view.table === view.table);
    if (unseen && !isOnScreen(view.table) && !isBusy()) navigate(`/t/${view.table}`);
  };
  if (document.hidden) document.addEventListener("visibilitychange", go, { once: true });
  else go();
}

/** @param {Summary} view */
async function accept({ table }) {
  await sitDown(table);
  navigate(`/t/${table}`);
}

/** The first of each kind, so that turns cannot crowd out a challenge. @param {Notice[]} notices */
function worthFloating(notices) {
  // The lobby lists the player's turns itself. One with a clock, or in a game not yet seen, is still worth a notice.
  const isListed = (/** @type {Notice} */ { kind, view }) =>
    kind === "turn" && location.pathname === "/" && !view.deadline && notesOn(view.table).visited;
  const unlisted = notices.filter((notice) => !isListed(notice));
  return KINDS.flatMap((kind) => unlisted.find((notice) => notice.kind === kind) ?? []).slice(0, MOST_SHOWN);
}

/** `folded` puts them behind a button, where they cover nothing. @param {{player: Credentials, folded: boolean}} props */
export function Notices({ player, folded }) {
  const [farewells, setFarewells] = useState(/** @type {Notice[]} */ ([]));
  useOnline(player.token, (change) => {
    const kind = farewell(change, player.id);
    if (kind) setFarewells((earlier) => [{ kind, view: change.view }, ...earlier.slice(0, MOST_SHOWN)]);
    goIfPaired(change);
  });
  const tables = ownTables.use();
  address.use();
  useTableNotes("");

  const here = tables.find(({ view }) => view.status === "playing" && isOnScreen(view.table))?.view.table;
  useEffect(() => void (here && noteOn(here, { visited: true })), [here]);

  const notices = tables
    .flatMap((own) => {
      const kind = kindOf(own, player.id);
      return kind ? [{ kind, view: own.view }] : [];
    })
    .concat(farewells)
    .filter((notice) => !isOnScreen(notice.view.table) && notesOn(notice.view.table).dismissed !== nameOf(notice))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const [first] = notices;
  const title = first ? TITLES[first.kind] : "";
  useEffect(() => {
    attention.set(title);
    if (title) sound("turn");
    return () => attention.set("");
  }, [title, first?.view.table]);

  const shown = folded ? notices.slice(0, MOST_FOLDED) : worthFloating(notices);
  const cards = shown.map((notice) => h(NoticeCard, { key: notice.view.table + notice.kind, ...notice }));
  const more = notices.length > 1 && ` +${notices.length - 1}`;
  const behindButton =
    first &&
    html`<button class="button slim" popovertarget="notices">${BUTTONS[first.kind]}${more}</button>
      <div key=${location.pathname} id="notices" popover="auto">${cards}</div>`;
  return html`<div class=${folded ? "folded-notices" : "notices"} role="status" aria-label="Notices">
    ${folded ? behindButton : cards}
  </div>`;
}

/** @param {Notice} notice */
function NoticeCard({ kind, view }) {
  const { run, busy, problem } = useAction();
  const [named] = useNames(
    kind === "challenge" || kind === "withdrawn" ? [view.host] : kind === "declined" ? view.declined.slice(-1) : [],
  );
  const others = listed(seatNames(view).filter((name, seat) => name && seat !== view.seat));
  const send = (/** @type {"decline" | "leave"} */ type) => () =>
    run(() => ask((client) => client.send(view.table, { type })));
  const button = (/** @type {string} */ label, /** @type {() => void} */ onClick, look = "") =>
    html`<button class="button slim ${look}" aria-disabled=${busy} onClick=${onClick}>${label}</button>`;
  const sit = (/** @type {string} */ label) => button(label, () => run(() => accept(view)), "primary");
  const answers = [sit("Accept"), button("Decline", send("decline"))];
  const go = html`<a class="button slim primary" href="/t/${view.table}">Go to the table</a>`;
  const free = view.seats.filter((occupant) => !occupant).length;

  const [headline, actions] = {
    turn: [`Your move against ${others}`, go],
    started: [`Your game with ${others} has started`, go],
    drawn: ["Your tournament table is ready", sit("Take your seat")],
    awaited: [`${others} came while you were away`, sit("Take your seat")],
    ended: [
      `Your game with ${others} has ended. ${outcomeOf(view)}`,
      html`<a class="button slim" href="/t/${view.table}">See it</a>`,
    ],
    removed: ["The host has removed you from a table"],
    withdrawn: [`The challenge from ${named} was withdrawn`],
    challenge: [`${named} challenges you`, answers],
    rematch: [`${others} would like a rematch`, answers],
    declined: [`${named} declined your invitation`],
    closed: ["A table at which you waited has closed"],
    dropped: ["You were offline, so your quick match was called off"],
    seeking: [
      `Looking for ${free > 1 ? counted(free, "more player") : "an opponent"}`,
      button("Stop looking", send("leave")),
    ],
  }[kind];
  const info = useGames().value?.find(({ id }) => id === view.game);
  const houseRules = changedRules(info, view.options).length > 0 && "House rules";
  const size = view.seats.length > 2 && counted(view.seats.length, "player");
  const details = [view.title, gameFor(view.game)?.name ?? view.game, size, ...traits(view), houseRules].filter(
    Boolean,
  );
  const why = view.decline_notes.find(({ player }) => player === view.declined.at(-1));
  const dismiss = () => noteOn(view.table, { dismissed: nameOf({ kind, view }), visited: view.status === "playing" });
  return html`<div class="panel notice">
    <div>
      <b class="name">${headline}</b>
      ${kind === "declined" && why && html`<p>${why.message}</p>`}
      <p class="fine name">
        <bdi>${details.join(" · ")}</bdi>${kind === "challenge" && html` · <a href="/t/${view.table}">Details</a>`}
      </p>
    </div>
    ${kind !== "seeking" && html`<button class="button slim bare" aria-label="Dismiss" onClick=${dismiss}>${icon("cross")}</button>`}
    ${actions && html`<div class="cluster">${actions}</div>`}${problemNote(problem)}
  </div>`;
}
