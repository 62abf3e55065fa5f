/** Who may come in, and how, as the page was told. @type {import("../sdk/types.js").ServerInfo} */
export const server = JSON.parse(document.querySelector("meta[name=server]")?.getAttribute("content") ?? "{}");
