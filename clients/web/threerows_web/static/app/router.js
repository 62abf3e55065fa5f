// The address bar as state. Links are plain links; those to our own screens are followed without a page load.
import { Store } from "./store.js";
import { useState } from "./ui.js";

/** @typedef {Record<string, string | number | boolean | null>} Changes */

export const address = new Store(new URL(location.href));

/** Counts the changes that `setQuery` makes, which leave `address`, and so the screen, as it is. */
const amendments = new Store(0);

/** A hook: where to sign in, and then come back to this page as it is by then. */
export function useSignInLink() {
  address.use();
  amendments.use();
  return `/me?${new URLSearchParams({ next: location.pathname + location.search })}`;
}

/** @param {string} path */
export function navigate(path) {
  history.pushState(null, "", path);
  address.set(new URL(location.href));
  scrollTo(0, 0);
}

/** Go to `path` in place of this address, so that Back passes over it. @param {string} path */
export function redirect(path) {
  history.replaceState(null, "", path);
  address.set(new URL(location.href));
}

/** Change query parameters in place, without a new history entry. Null removes one. @param {Changes} changes */
export function setQuery(changes) {
  const url = new URL(location.href);
  url.search = String(changed(url.searchParams, changes));
  if (url.href === location.href) return;
  try {
    history.replaceState(history.state, "", url);
    amendments.set(amendments.value + 1);
  } catch (error) {
    console.warn("This browser refused to change the address", error); // Safari limits how often
  }
}

/** @param {URLSearchParams} query @param {Changes} changes */
function changed(query, changes) {
  const next = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) next.delete(name);
    else next.set(name, String(value));
  }
  return next;
}

/**
 * A hook: a form's state, kept in the address so that it outlasts a reload or Back, and can be shared.
 * @returns {[URLSearchParams, (changes: Changes) => void]}
 */
export function useQuery() {
  const [query, keep] = useState(() => new URLSearchParams(location.search));
  const change = (/** @type {Changes} */ changes) => {
    keep((query) => changed(query, changes));
    setQuery(changes);
  };
  return [query, change];
}

/** @param {(path: string) => boolean} isScreen */
export function followLinks(isScreen) {
  addEventListener("popstate", () => {
    const { pathname, search } = address.value;
    const holdsCode = /^\/(sign-in|join)/.test(pathname); // another link, pasted over the last
    if (!location.hash || holdsCode || location.pathname !== pathname || location.search !== search) {
      address.set(new URL(location.href));
    }
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const modified = event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.origin !== location.origin || link.hash || !isScreen(link.pathname)) return;
    event.preventDefault();
    // The screen may have amended its address. A link with a query asks for that very state.
    if (link.href === (link.search ? location.href : address.value.href)) scrollTo(0, 0);
    else navigate(link.href);
  });
}
