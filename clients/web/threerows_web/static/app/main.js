// The frame around every screen, and which screen goes with which address.
import { CardArt } from "./cards/card.js";
import { useIdentity } from "./identity.js";
import { lazy } from "./lazy.js";
import { Header } from "./parts/header.js";
import { DeadEnd, LapsedKey, LinkMade } from "./parts/notices.js";
import { address, followLinks } from "./router.js";
import { server } from "./server.js";
import { guardAgainstSlips } from "./slips.js";
import { h, html, render, useEffect, useErrorBoundary, useMemo, useRef } from "./ui.js";
import { acceptDroppedLogs } from "./watch/drop.js";

/**
 * The server answers these same paths with this page, which then names the screen's modules.
 * @type {[RegExp, (props: {id: string}) => any][]}
 */
const SCREENS = [
  [/^\/$/, lazy(async () => (await import("./pages/lobby.js")).LobbyPage)],
  [/^\/t\/([^/]+)\/?$/, lazy(async () => (await import("./table/page.js")).TablePage)],
  [/^\/t\/([^/]+)\/review\/?$/, lazy(async () => (await import("./study/review.js")).ReviewPage)],
  [/^\/analyse\/?$/, lazy(async () => (await import("./study/board.js")).AnalysisPage)],
  [/^\/practice\/?$/, lazy(async () => (await import("./study/practice.js")).PracticePage)],
  [/^\/p\/([^/]+)\/?$/, lazy(async () => (await import("./pages/player.js")).PlayerPage)],
  [/^\/new\/?$/, lazy(async () => (await import("./pages/new-table.js")).NewTablePage)],
  [/^\/leaderboard\/?$/, lazy(async () => (await import("./pages/leaderboard.js")).LeaderboardPage)],
  [/^\/scorer\/?$/, lazy(async () => (await import("./scorer/page.js")).ScorerPage)],
  [/^\/rules\/?$/, lazy(async () => (await import("./pages/rules.js")).RulesPage)],
  [/^\/me\/?$/, lazy(async () => (await import("./account/page.js")).AccountPage)],
  [/^\/sign-in\/?$/, lazy(async () => (await import("./account/arriving.js")).SignInLinkPage)],
  [/^\/join\/?$/, lazy(async () => (await import("./account/arriving.js")).JoinPage)],
  [/^\/admin\/?$/, lazy(async () => (await import("./admin/page.js")).AdminPage)],
  [/^\/watch\/?$/, lazy(async () => (await import("./watch/page.js")).WatchPage)],
  [/^\/tv\/?$/, lazy(async () => (await import("./watch/tv.js")).TvPage)],
  [/^\/replay\/?$/, lazy(async () => (await import("./watch/saved.js")).SavedLogPage)],
  [/^\/tournaments\/?$/, lazy(async () => (await import("./tournament/list-page.js")).TournamentsPage)],
  [/^\/tournaments\/new\/?$/, lazy(async () => (await import("./tournament/new-page.js")).NewTournamentPage)],
  [/^\/tournaments\/([^/]+)\/?$/, lazy(async () => (await import("./tournament/page.js")).TournamentPage)],
  [
    /^\/tournaments\/([^/]+)\/projector\/?$/,
    lazy(async () => (await import("./tournament/projector.js")).ProjectorPage),
  ],
];

/** The screens that a private club shows to anyone. */
const PUBLIC = /^\/(me|sign-in|join|rules|scorer|replay)\/?$/;
const SignIn = lazy(async () => (await import("./account/sign-in.js")).SignIn);

/** @param {string} path */
const screenAt = (path) => SCREENS.find(([pattern]) => pattern.test(path));

/** @param {{path: string}} props */
function Screen({ path }) {
  const [fault] = useErrorBoundary((error) => reportError(error));
  const { player } = useIdentity();
  if (server.members_only && !player && !PUBLIC.test(path)) return h(SignIn, { next: null });
  if (fault) return h(DeadEnd, { title: "This page has a fault", text: "Reload it: no move of yours is lost." });
  const screen = screenAt(path);
  if (!screen) return h(DeadEnd, { title: "No such page", text: "Check the address." });
  return h(screen[1], { id: screen[0].exec(path)?.[1] ?? "" });
}

/** Each gets a new screen, even at the address that the last one started from. */
let visits = 0;

function App() {
  const url = address.use();
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const arrival = useRef(url);
  const visit = useMemo(() => ++visits, [url]);
  useEffect(() => {
    // After a page load, keyboards and screen readers start from the top. Following a link should feel the same.
    if (url !== arrival.current) main.current?.focus({ preventScroll: true });
  }, [url]);
  return html`
    ${h(CardArt, {})}${h(Header, { path: url.pathname })}${url.pathname !== "/me" && h(LapsedKey, {})}
    ${h(LinkMade, {})}
    <main ref=${main} tabindex="-1">${h(Screen, { key: visit, path: url.pathname })}</main>`;
}

guardAgainstSlips();
acceptDroppedLogs();
followLinks((path) => Boolean(screenAt(path)));
render(h(App, {}), document.body.appendChild(document.createElement("div")));
