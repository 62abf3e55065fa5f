// Offering and accepting a rematch. What is said of an offer comes from the new table, so it lasts only as that does.
import { useAction } from "../hooks.js";
import { ask, playerId } from "../identity.js";
import { company, isInvited, ownTables } from "../matchmaking/own-tables.js";
import { navigate } from "../router.js";
import { listed, seatNames } from "../words.js";
import { invite, sitDown } from "./opening.js";

/** @import { Client, Table } from "../../sdk/threerows.js" */
/** @import { Summary, View } from "../../sdk/types.js" */
/** @import { OwnTable } from "../matchmaking/own-tables.js" */
/** @import { Scene } from "./scene.js" */

/** The names of the others who want a rematch, by whether they are still there. @param {Scene} scene @param {OwnTable} own */
function offerers({ log, names, view }, own) {
  const { seated, there } = company(own);
  const named = (/** @type {number[]} */ seats) => seats.map((seat) => seatNames(own.view)[seat]);
  const untouched = own.view.seq === 1 + own.view.seats.filter(Boolean).length && !seated.length;
  if (!untouched) return { present: named(there), gone: named(seated) };
  // An offer comes a moment before its maker sits down.
  const offers = log.steps[log.steps.length - 1].events.filter((event) => event.type === "rematch_offered");
  return { present: offers.flatMap(({ seat }) => (seat === view.seat ? [] : [names[seat]])), gone: [] };
}

/** A hook: a sentence on the others' offer, if they have made one, and the button's label. @param {Scene} scene */
export function useRematchOffer(scene) {
  const own = ownTables.use().find((table) => table.view.table === scene.view.rematch);
  if (!own) return { note: "", label: "Rematch" };
  if (own.view.seat !== null) return { note: "", label: "Go to the rematch" };
  const { present, gone } = offerers(scene, own);
  if (!present.length) {
    return { note: gone.length ? ` ${listed(gone)} ${gone.length > 1 ? "have" : "has"} gone.` : "", label: "Rematch" };
  }
  const rating = own.view.rated ? ", which is rated" : scene.view.rated ? ", which is not rated" : "";
  const away = !own.online || own.online.length || !company(own).seated.length ? "" : " They are away just now.";
  return { note: ` ${listed(present)} offered a rematch${rating}.${away}`, label: "Accept rematch" };
}

/** A hook: the action of the rematch button. @param {Table} connection @param {View} view */
export function useRematch(connection, view) {
  const action = useAction();
  const play = () =>
    ask(async (client) => {
      /** @type {Summary} */
      let next = await client.view(await connection.rematch());
      if (!isOpenToMe(next)) next = await inviteAgain(client, view, next.rated);
      if (next.seat === null) await sitDown(next.table);
      navigate(`/t/${next.table}`);
    });
  return { ...action, rematch: () => action.run(play) };
}

/** A rematch that has been played is still the one to go to. @param {Summary} view */
const isOpenToMe = (view) =>
  view.seat === null ? isInvited(view, playerId()) : view.status === "waiting" || view.hand > 0;

/**
 * A match has one rematch. Once that is closed, the same players get an ordinary invitation.
 * @param {Client} client @param {View} view @param {boolean} rated
 */
async function inviteAgain(client, view, rated) {
  const { game, seats, hands, options, turn_seconds } = view;
  const invited = seats.flatMap((occupant) => (occupant && !occupant.bot ? [occupant.player] : []));
  const settings = { seats: seats.length, hands, options, turn_seconds, private: view.private, rated, invited };
  const created = await invite(client, game, settings);
  if (created.seats.some(Boolean) || created.host !== playerId()) return created;
  for (const bot of seats.map((occupant) => occupant?.bot)) {
    if (bot) await client.send(created.table, { type: "add_bot", level: bot });
  }
  return created;
}
