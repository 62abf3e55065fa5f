// Modules that are fetched when first needed, so that a page loads only what it shows.
import { actionsDone } from "./hooks.js";
import { DeadEnd } from "./parts/notices.js";
import { Store } from "./store.js";
import { h, useLayoutEffect } from "./ui.js";

const BUILD = new URL("..", import.meta.url).pathname;
/** The page has this already, at an address that outlasts the build. */
const RELOADER = "/static/reload.js";

let preloadedFor = location.pathname;

/** The server's page for an address names every module that it needs. After following a link, ask for those too. */
async function preload() {
  if (location.pathname === preloadedFor) return;
  preloadedFor = location.pathname;
  const page = new DOMParser().parseFromString(await (await fetch(preloadedFor)).text(), "text/html");
  for (const link of page.querySelectorAll(`link[rel=modulepreload][href^="${BUILD}"]`)) {
    if (!document.querySelector(`link[href="${link.getAttribute("href")}"]`)) document.head.append(link);
  }
}

/** A browser does not fetch a module again once that has failed, so only a reload helps. @param {unknown} error */
async function recover(error) {
  console.warn(error);
  await actionsDone();
  await (await import(RELOADER).catch(() => null))?.reload(error);
}

export const Unfetched = () =>
  h(DeadEnd, { title: "This page did not load", text: "Check the connection, then reload." });

/**
 * What `load` gives: undefined while that is on its way, and null if it cannot be had.
 * @template T
 * @extends {Store<T | null | undefined>}
 */
export class OnDemand extends Store {
  /** @type {(() => Promise<T>) | null} */
  #load;

  /** @param {() => Promise<T>} load */
  constructor(load) {
    super(undefined);
    this.#load = load;
  }

  /** A hook: the value, which its first use fetches. */
  use() {
    useLayoutEffect(() => void this.#fetch(), [this]);
    return super.use();
  }

  async #fetch() {
    const load = this.#load;
    if (!load) return;
    this.#load = null;
    preload().catch(console.warn);
    this.set(await load().catch((error) => recover(error).then(() => null)));
  }
}

/**
 * @template {object} Props
 * @param {() => Promise<(props: Props) => any>} load
 * @returns {(props: Props) => any}
 */
export function lazy(load) {
  const component = new OnDemand(load);
  return function Lazy(props) {
    const Component = component.use();
    return Component === null ? h(Unfetched, {}) : Component && h(Component, props);
  };
}
