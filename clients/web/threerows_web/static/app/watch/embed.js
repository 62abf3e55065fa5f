// The script of /t/{id}/embed. Any site may frame that page, so it has no other screen, and links open a new tab.
import { CardArt } from "../cards/card.js";
import { useTitle } from "../hooks.js";
import { usePreferences } from "../preferences.js";
import { h, html, render } from "../ui.js";
import { useSpectator } from "./spectator.js";

/** @param {{id: string}} props */
function Embed({ id }) {
  usePreferences();
  const { game, board } = useSpectator(id);
  useTitle(game?.name ?? "");
  return html`<main class="table-page embed">
    ${h(CardArt, {})}${board}
    <h1 class="fine"><a href="/t/${id}">${game?.name ?? "This table"} on Three Rows</a></h1>
  </main>`;
}

document.head.appendChild(document.createElement("base")).target = "_blank";
render(h(Embed, { id: location.pathname.split("/")[2] }), document.body.appendChild(document.createElement("div")));
