// A table before its first deal.
import { Fan } from "../cards/card.js";
import { useAction, useTitle } from "../hooks.js";
import { useIdentity } from "../identity.js";
import { Choice, CopyField, NameField } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { problemNote } from "../parts/notices.js";
import { navigate } from "../router.js";
import { h, html, useState } from "../ui.js";
import { counted, duration } from "../words.js";
import { About, linkTo } from "./about.js";
import { CLOCK_RULE } from "./clock.js";
import { LEVELS, sitDown } from "./opening.js";
import { Plate } from "./plate.js";

/** @import { Level } from "./opening.js" */
/** @import { TableProps } from "./page.js" */

/** @param {TableProps} props */
export function WaitingRoom({ connection, view, game }) {
  const { player } = useIdentity();
  const { run, problem } = useAction();
  const [level, setLevel] = useState(/** @type {Level} */ ("medium"));
  const [created] = connection.events;
  const invited = created.type === "table_created" ? created.invited : null;
  const open = view.status === "waiting";
  const seated = view.seat !== null;
  const canSit = open && !seated && (!invited || invited.includes(player?.id ?? ""));
  const canAddBot = open && !invited && (seated || player?.id === view.host);
  const free = view.seats.filter((occupant) => !occupant).length;

  let heading = `Waiting for ${counted(free, free < view.seats.length ? "more player" : "player")}`;
  if (!open) heading = "This table closed before it filled";
  else if (invited) heading = "Waiting for the rematch";
  else if (view.rated && seated) heading = "Looking for an opponent";
  useTitle(heading);

  const sit = (/** @type {number} */ seat) => run(() => sitDown(view.table, seat));
  const leave = () => run(() => connection.leave().then(() => navigate("/")));
  const freeSeat = (/** @type {number} */ seat) => html`
    <span class="quiet">${game.seatName(seat)} is free</span>
    ${canSit && html`<button class="button slim primary" onClick=${() => sit(seat)}>Sit here</button>`}
    ${
      canAddBot &&
      html`<button class="button slim" onClick=${() => run(() => connection.addBot(level, seat))}>
      ${icon("bot")}Add a bot
    </button>`
    }`;

  return html`<div class="table-page">
    <section class="felt waiting-room" aria-label="Seats">
      <div aria-hidden="true">${h(Fan, { cards: [null, null, null], class: "spread-out" })}</div>
      <h2 class="display" aria-live="polite">${heading}</h2>
      ${open && view.rematch_of && !view.rated && html`<p class="fine">This rematch is not rated.</p>`}
      ${open && !seated && h(NameField, {})}
      ${
        open &&
        html`<ul class="seats">
        ${view.seats.map(
          (occupant, seat) => html`<li class=${occupant ? "" : "free"}>
          ${occupant ? h(Plate, { connection, view, seat, note: game.seatName(seat) }) : freeSeat(seat)}
        </li>`,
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
      ${problemNote(problem)}
      ${open && view.turn_seconds && html`<p class="fine">${duration(view.turn_seconds)} a move. ${CLOCK_RULE}</p>`}
      ${open && !invited && h(CopyField, { label: "Invite link", text: linkTo(view.table), action: "Copy invite" })}
      ${open && seated && html`<button class="button bare" onClick=${leave}>Leave the table</button>`}
      ${!open && html`<a class="button primary" href="/">Go to the lobby</a>`}
    </section>
    <div class="rail">
      ${h(About, { connection, view, game })}
      <section class="panel stack">
        <h2>While you wait</h2>
        ${game.lessons().map(({ title, text }) => html`<p class="fine"><b>${title}.</b> ${text}</p>`)}
      </section>
    </div>
  </div>`;
}
