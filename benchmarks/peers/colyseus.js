// East-West on Colyseus, with its default transport. Usage: node colyseus.js PORT [REDIS_SOCKET]
// With a Redis, each move is added to a stream before its patch is sent. Without one, nothing is stored.

import { createEndpoint, createRouter, defineRoom, defineServer, matchMaker, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Redis } from "ioredis";
import { DECK, PLACEMENTS, ROW_ROOM, ROWS, turnAfter, westPoints } from "./rules.js";

const redis = process.argv[3] && new Redis({ path: process.argv[3], enableAutoPipelining: true });

const Row = schema({ cards: t.array("string") }, "Row");
const State = schema(
  { board: t.array("string"), rows: t.array(Row), drawn: t.string(), turn: t.uint8(), scores: t.array("int16") },
  "State",
);

function shuffled() {
  const deck = [...DECK];
  for (let last = deck.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [deck[last], deck[other]] = [deck[other], deck[last]];
  }
  return deck;
}

class EastWest extends Room {
  state = new State();
  // Each move sends its own patch, so the timer is only overhead. Turning it off would start a faster one instead.
  patchRate = 60_000;
  players = [];
  moves = 0;

  messages = {
    place: (client, { row }) => {
      const { state } = this;
      const mine = client.sessionId === this.players[state.turn] && this.moves < this.hands * PLACEMENTS;
      const cards = Number.isInteger(row) && row >= 0 && row < ROWS && state.rows[state.turn * ROWS + row].cards;
      if (!mine || !cards || cards.length === ROW_ROOM) return client.send("refused");
      const [seat, card] = [state.turn, state.drawn];
      cards.push(card);
      if (++this.moves % PLACEMENTS) state.drawn = this.deck.pop();
      else this.showdown();
      state.turn = turnAfter(this.moves);
      if (!redis) return this.broadcastPatch();
      const events = JSON.stringify([
        { type: "card_placed", seat, card, row },
        { type: "card_drawn", seat: state.turn, card: state.drawn },
      ]);
      redis.xadd(this.roomId, "*", "events", events).then(() => this.broadcastPatch());
    },
  };

  onCreate({ hands }) {
    this.hands = hands;
    this.state.scores.push(0, 0);
    for (let row = 0; row < 2 * ROWS; row++) this.state.rows.push(new Row());
    this.deal();
    this.broadcastPatch();
  }

  onJoin(client) {
    if (this.players.length < 2) this.players.push(client.sessionId);
  }

  deal() {
    const { state } = this;
    this.deck = shuffled();
    for (const row of state.rows) row.cards.clear();
    state.board.clear();
    state.board.push(...this.deck.splice(0, ROWS));
    state.drawn = this.deck.pop();
    state.turn = turnAfter(this.moves);
  }

  showdown() {
    const { board, rows, scores } = this.state;
    const points = westPoints((seat, row) => [board[row], ...rows[seat * ROWS + row].cards]);
    scores[0] += points;
    scores[1] -= points;
    this.deal();
  }
}

// With no log, the room's own count of accepted moves stands in for one.
const moves = createEndpoint("/moves/:id", { method: "GET" }, async ({ params }) => ({
  moves: redis ? await redis.xlen(params.id) : matchMaker.getLocalRoomById(params.id).moves,
}));

const server = defineServer({
  greet: false,
  transport: new WebSocketTransport(),
  rooms: { "east-west": defineRoom(EastWest) },
  routes: createRouter({ moves }),
});
await server.listen(Number(process.argv[2]), "127.0.0.1");
