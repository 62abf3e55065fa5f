// One seat as the others see it.
import { Chip, Fan } from "../../cards/card.js";
import { byRank } from "../../cards/names.js";
import { plateIn } from "../../table/plate.js";
import { classes, h, html, useMemo } from "../../ui.js";
import { Board } from "./board.js";
import { captionsOf } from "./captions.js";
import { faceUp, heldBy, liveCards, rowsIn } from "./play.js";
import { mustFoul } from "./ranking.js";

/** @import { Scene } from "./play.js" */

const BUTTON = html`<span class="dealer-button" role="img" aria-label="Has the button" title="The button acts last">D</span>`;

/** @param {Scene} scene @param {number} seat @param {unknown} [note] */
export function plate(scene, seat, note) {
  const { button, places } = scene.play;
  const inside = places[seat].fantasyland > 0 && !scene.result && html`<b class="stamp dream">Fantasyland</b>`;
  const notes = [seat === button && BUTTON, note || inside].filter(Boolean);
  // All who are to act share one deadline, which the prompt shows.
  return plateIn(scene, seat, notes.length > 0 && notes.map((each) => [each, " "]), false);
}

/** Those that the viewer may see. @param {{cards: readonly (string | null)[]}} props */
export function Discards({ cards }) {
  const known = faceUp(cards);
  if (!known.length) return null;
  return html`<p class="discards"><span class="fine">Discarded</span>${known.map((card) => h(Chip, { card }))}</p>`;
}

/** The cards that a seat set last. @param {Scene} scene @param {number} seat */
function lastSet({ hand, cursor }, seat) {
  const last = hand.events.findLast(
    (event) => event.seq <= cursor.seq && event.type === "cards_set" && event.seat === seat,
  );
  return last?.type === "cards_set" ? rowsIn(last).flat() : [];
}

/** With `detailed`, also its hand and discards. @param {{scene: Scene, seat: number, detailed?: boolean}} props */
export function Seat({ scene, seat, detailed }) {
  const { play, view, names } = scene;
  const place = play.places[seat];
  const rows = place.rows.map(faceUp);
  const pool = [...liveCards(play, view.seat), ...(seat === view.seat ? faceUp(place.held) : [])];
  const doomed = useMemo(() => mustFoul(rows, pool), [rows.join("/"), pool.join()]);
  const held = heldBy(scene, seat);
  const fresh = place.fantasyland ? [] : lastSet(scene, seat);
  return html`<div class="open-seat" role="group" aria-label=${names[seat]}>
    ${plate(scene, seat, doomed && html`<b class="stamp ruin">Foul</b>`)}
    ${h(Board, { rows: place.rows, captions: captionsOf(scene, place, doomed), fresh, class: classes(doomed && "fouled") })}
    ${
      detailed &&
      html`<div class="spare-cards">
        ${h(Fan, { cards: held.includes(null) ? held : faceUp(held).sort(byRank), class: classes(held.length > 5 && "many") })}
        ${h(Discards, { cards: place.discards })}
      </div>`
    }
  </div>`;
}
