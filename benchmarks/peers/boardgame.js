// East-West on boardgame.io, with its default in-memory store. Usage: node boardgame.js PORT

import { createRequire } from "node:module";
import { DECK, PLACEMENTS, ROW_ROOM, ROWS, turnAfter, westPoints } from "./rules.js";

// The package's entry points are folders, which only `require` resolves.
const require = createRequire(import.meta.url);
const { INVALID_MOVE, PlayerView } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

function deal(random) {
  const deck = random.Shuffle(DECK);
  const rows = [0, 1].map(() => [[], [], []]);
  return { board: deck.splice(0, ROWS), rows, drawn: deck.pop(), secret: { deck } };
}

function place({ G, playerID, random }, row) {
  const cards = G.rows[playerID][row];
  if (!Number.isInteger(row) || !cards || cards.length === ROW_ROOM) return INVALID_MOVE;
  cards.push(G.drawn);
  if (++G.moves % PLACEMENTS) {
    G.drawn = G.secret.deck.pop();
    return;
  }
  const points = westPoints((seat, row) => [G.board[row], ...G.rows[seat][row]]);
  Object.assign(G, deal(random), { scores: [G.scores[0] + points, G.scores[1] - points] });
}

const EastWest = {
  name: "east-west",
  minPlayers: 2,
  maxPlayers: 2,
  disableUndo: true,
  setup: ({ random }, { hands }) => ({ hands, moves: 0, scores: [0, 0], ...deal(random) }),
  playerView: PlayerView.STRIP_SECRETS,
  moves: { place: { move: place, client: false } },
  turn: { minMoves: 1, maxMoves: 1, order: { first: () => 0, next: ({ G }) => turnAfter(G.moves) } },
  endIf: ({ G }) => (G.moves === G.hands * PLACEMENTS ? { scores: G.scores } : undefined),
};

const server = Server({ games: [EastWest], origins: [Origins.LOCALHOST] });

server.router.get("/moves/:id", async (ctx) => {
  const { log } = await server.db.fetch(ctx.params.id, { log: true });
  ctx.body = { moves: log.filter((entry) => entry.action.type === "MAKE_MOVE").length };
});

// `run` takes no host, but hands its port to `listen`, which also accepts these options.
await server.run({ port: { host: "127.0.0.1", port: Number(process.argv[2]) } });
