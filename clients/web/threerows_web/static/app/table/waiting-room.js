// A table before its first deal.
import { Fan } from "../cards/card.js";
import { GUIDES } from "../games/guides.js";
import { useAction, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { isInvited, isOwner } from "../matchmaking/own-tables.js";
import { Choice, Confirm, CopyField, NameField } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { navigate, useSignInLink } from "../router.js";
import { h, html, useEffect, useRef, useState } from "../ui.js";
import { counted, duration } from "../words.js";
import { About, linkTo } from "./about.js";
import { CLOCK_RULE, RATED_CLOCK_RULE } from "./clock.js";
import { Expiry, Guests, hasStoodUp, removedFrom } from "./guests.js";
import { LEVELS, sitDown } from "./opening.js";
import { Plate } from "./plate.js";
import { Talk } from "./talk.js";

/** @import { View } from "../../sdk/types.js" */
/** @import { Level } from "./opening.js" */
/** @import { TableProps } from "./page.js" */

/** @param {View} view @param {string} [player] */
function headingOf(view, player) {
  const free = view.seats.filter((occupant) => !occupant).length;
  if (view.status !== "waiting" && view.tournament) return "This table was not played";
  if (view.status !== "waiting")
    return view.declined.length ? "The invitation was declined" : "This table closed before it filled";
  if (view.rematch_of) return "Waiting for the rematch";
  if (isInvited(view, player) && !isOwner(view, player))
    return view.tournament ? "Your table is ready" : "You are invited";
  if (view.queue && view.seat !== null && free === 1) return "Looking for an opponent";
  return `Waiting for ${counted(free, free < view.seats.length ? "more player" : "player")}`;
}

/** Whether the server would take a bot. An invitation keeps two seats for people. @param {View} view */
function takesBot({ rated, queue, tournament, invited, seats }) {
  if (tournament || (rated && !queue)) return false;
  return !invited || seats.filter((occupant) => !occupant?.bot).length > 2;
}

/** @param {View} view */
function wayOut({ rematch, tournament }) {
  if (rematch) return html`<a class="button primary" href="/t/${rematch}">Go to the smaller table</a>`;
  if (tournament) return html`<a class="button primary" href="/tournaments/${tournament}">Standings</a>`;
  return html`<a class="button primary" href="/">Go to the lobby</a>`;
}

/** @param {TableProps} props */
export function WaitingRoom({ connection, view, game }) {
  const player = useIdentity().player?.id;
  const { run, busy, problem } = useAction();
  const [level, setLevel] = useState(/** @type {Level} */ ("medium"));
  const open = view.status === "waiting";
  const seated = view.seat !== null;
  const owner = isOwner(view, player);
  const removed = removedFrom(connection.events).includes(player ?? "");
  const invited = isInvited(view, player) && !removed;
  const canSit = open && !seated && !removed && (view.invited ? invited || owner : view.queue !== "programs");
  const canAddBot = open && (seated || owner) && takesBot(view);
  const taken = view.seats.filter(Boolean).length;
  const alone = view.seats.every((occupant) => !occupant || occupant.bot || occupant.player === player);
  const left =
    view.rated &&
    !view.queue &&
    [view.host, ...(view.invited ?? [])].some((id) => hasStoodUp(connection.events, id) && !view.declined.includes(id));
  const signIn = html`<a class="button primary" href=${useSignInLink()}>Invited? Sign in to take your seat</a>`;
  const heading = headingOf(view, player);
  useTitle(heading);

  // Those who are here when a rematch is made smaller, or are just arriving, go on to it together.
  const wasOpen = useRef(open || connection.now() - (view.ended ?? 0) < 3000);
  useEffect(() => void (wasOpen.current && seated && view.rematch && moveOn(view.rematch)), [view.rematch]);
  const next = useAction();
  const moveOn = (/** @type {string} */ table) => next.run(() => sitDown(table).then(() => navigate(`/t/${table}`)));

  /** @param {string} label @param {() => Promise<unknown>} action */
  const button = (label, action, look = "bare") =>
    html`<button class="button ${look}" aria-disabled=${busy} onClick=${() => run(action)}>${label}</button>`;
  /** @param {"leave" | "decline" | "cancel"} type */
  const quit = (type) => () => connection.send({ type }).then(() => navigate("/"));
  const freeSeat = (/** @type {number} */ seat) => html`
    <span class="quiet">${game.seatName(seat)} is free</span>
    ${canSit && button("Sit here", () => sitDown(view.table, seat), "slim primary")}
    ${
      canAddBot &&
      html`<button class="button slim" onClick=${() => run(() => connection.addBot(level, seat))}>
      ${icon("bot")}Add a bot
    </button>`
    }`;
  const takenSeat = (/** @type {number} */ seat) => html`
    ${h(Plate, { connection, view, seat, note: game.seatName(seat) })}
    ${
      owner &&
      seat !== view.seat &&
      h(Confirm, {
        key: view.seats[seat]?.player,
        label: "Remove",
        question: "Yes, remove",
        class: "slim",
        onConfirm: () => run(() => connection.send({ type: "remove", seat })),
      })
    }`;
  const close = {
    label: "Close the table",
    question: "Yes, close it for everyone",
    onConfirm: () => run(quit("cancel")),
  };
  const actions = [
    seated &&
      view.rematch_of &&
      taken > 1 &&
      button(`Play with ${taken}`, () => connection.send({ type: "rematch" }), ""),
    invited && !owner && !view.tournament && button("Decline", quit("decline"), ""),
    // A host who leaves nobody behind takes the table away too.
    seated &&
      button(
        owner && alone && view.invited && !view.rematch_of ? "Withdraw the challenge" : "Leave the table",
        quit(owner && alone ? "cancel" : "leave"),
      ),
    owner && !(seated && alone) && h(Confirm, { ...close, class: "bare" }),
  ];

  return html`<div class="table-page">
    <section class="felt waiting-room" aria-label="Seats">
      <div aria-hidden="true">${h(Fan, { cards: [null, null, null], class: "spread-out" })}</div>
      <h2 class="display" aria-live="polite">${heading}</h2>
      ${view.title && html`<p class="name"><b><bdi>${view.title}</bdi></b></p>`}
      ${view.invited && h(Guests, { view, player })}
      ${open && view.rematch_of && !view.rated && html`<p class="fine">This rematch is not rated.</p>`}
      ${open && removed && html`<p role="status">The host has removed you from this table.</p>`}
      ${open && view.queue === "programs" && html`<p class="fine">This quick match is for programs.</p>`}
      ${open && seated && left && html`<p role="status">Your opponent has left the site. The game starts only when they are back.</p>`}
      ${!open && view.tournament && html`<p>${seated ? "Too few came, so it counts as won by those who did." : "Whoever did not sit down in time has forfeited the round."}</p>`}
      ${open && !seated && (view.invited && !player ? signIn : h(NameField, {}))}
      ${
        open &&
        html`<ul class="seats">
        ${view.seats.map(
          (occupant, seat) =>
            html`<li class=${occupant ? "occupied" : "free"}>${(occupant ? takenSeat : freeSeat)(seat)}</li>`,
        )}
      </ul>`
      }
      ${
        canAddBot &&
        html`<div class="cluster">
        <span class="quiet">
          Bots play
        </span>${h(Choice, { label: "A bot's level", options: LEVELS, value: level, onChange: setLevel })}
      </div>`
      }
      ${canAddBot && view.rated && html`<p class="fine">With a bot at the table, the game is not rated.</p>`}
      ${problemNote(problem || next.problem)}
      ${
        open &&
        view.turn_seconds &&
        html`<p class="fine">${duration(view.turn_seconds)} a move. ${CLOCK_RULE} ${view.rated && RATED_CLOCK_RULE}</p>`
      }
      ${open && seated && view.queue && html`<p class="fine">You keep this seat while any page of this site is open.</p>`}
      ${h(Expiry, { connection, view, attending: seated || owner })}
      ${open && !view.invited && h(CopyField, { label: "Invite link", text: linkTo(view.table), action: "Copy invite" })}
      ${open && html`<div class="cluster">${actions}</div>`}
      ${!open && wayOut(view)}
    </section>
    <div class="rail">
      ${h(About, { connection, view, game })}
      ${h(Talk, { connection, view, game })}
      <section class="panel stack">
        <h2>While you wait</h2>
        ${GUIDES[game.id].lessons(game).map(({ title, text }) => html`<p class="fine"><b>${title}.</b> ${text}</p>`)}
      </section>
    </div>
  </div>`;
}
