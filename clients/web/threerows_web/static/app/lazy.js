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
 * Makes a hook for what `load` gives. That is undefined while it is on its way, and null if it cannot be had.
 * @template T
 * @param {() => Promise<T>} load
 */
export function fetchedOnce(load) {
  const loaded = new Store(/** @type {T | null | undefined} */ (undefined));
  let asked = false;
  return function use() {
    useLayoutEffect(() => {
      if (asked) return;
      asked = true;
      preload().catch(console.warn);
      load()
        .catch((error) => recover(error).then(() => null))
        .then((value) => loaded.set(value));
    }, []);
    return loaded.use();
  };
}

/**
 * @template {object} Props
 * @param {() => Promise<(props: Props) => any>} load
 * @returns {(props: Props) => any}
 */
export function lazy(load) {
  const useComponent = fetchedOnce(load);
  return function Lazy(props) {
    const Component = useComponent();
    return Component === null ? h(Unfetched, {}) : Component && h(Component, props);
  };
}
