// Plays a game through types that openapi-typescript generated.

import createClient from "openapi-fetch";
import type { paths } from "./api.js";

export async function play(baseUrl: string) {
  const player = await createClient<paths>({ baseUrl }).POST("/v1/players", { body: { name: "TypeScript" } });
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${player.data!.token}` } });
  // No field that has a default is required.
  const created = await api.POST("/v1/tables", { body: { game: "east-west", bot_pace: "instant", options: {} } });
  const params = { path: { id: created.data!.table } };
  await api.POST("/v1/tables/{id}/commands", { params, body: { type: "join", id: "join" } });
  await api.POST("/v1/tables/{id}/commands", { params, body: { type: "add_bot", id: "bot", level: "easy" } });
  for (;;) {
    const view = (await api.GET("/v1/tables/{id}", { params })).data!;
    if (view.status === "ended") return view.reason;
    const move = view.game === "east-west" && view.legal[0];
    if (move) await api.POST("/v1/tables/{id}/commands", { params, body: { ...move, id: `${view.seq}` } });
  }
}
