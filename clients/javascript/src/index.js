export { runBot } from "./bot.js";
export { Client } from "./client.js";
export { ThreeRowsError } from "./errors.js";
export { Socket } from "./socket.js";
export { Stream } from "./stream.js";
export { Table } from "./table.js";
