// Screens that are fetched when first shown, which keeps the first load small.
import { DeadEnd } from "./parts/notices.js";
import { Store } from "./store.js";
import { h, useLayoutEffect } from "./ui.js";

/** A browser does not fetch a module again once that has failed, so only a reload helps. */
const Unfetched = () => h(DeadEnd, { title: "This page did not load", text: "Check the connection, then reload." });

/**
 * @template {object} Props
 * @param {() => Promise<(props: Props) => any>} load
 * @returns {(props: Props) => any}
 */
export function lazy(load) {
  const loaded = new Store(/** @type {((props: Props) => any) | null} */ (null));
  const fetchIt = async () => loaded.set(await load().catch((error) => (console.warn(error), Unfetched)));
  return function Lazy(props) {
    const Component = loaded.use();
    useLayoutEffect(() => void (Component || fetchIt()), []);
    return Component && h(Component, props);
  };
}
