// The address bar as state. Links are plain links; those to our own screens are followed without a page load.
import { Store } from "./store.js";

export const address = new Store(new URL(location.href));

/** @param {string} path */
export function navigate(path) {
  history.pushState(null, "", path);
  address.set(new URL(location.href));
  scrollTo(0, 0);
}

/** Change one query parameter in place, without a new history entry. @param {string} name @param {unknown} value */
export function setQuery(name, value) {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, String(value));
  if (url.href !== location.href) history.replaceState(null, "", url);
}

/** @param {(path: string) => boolean} isScreen */
export function followLinks(isScreen) {
  addEventListener("popstate", () => {
    const { pathname, search } = address.value;
    if (!location.hash || location.pathname !== pathname || location.search !== search) {
      address.set(new URL(location.href));
    }
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const modified = event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.origin !== location.origin || link.hash || !isScreen(link.pathname)) return;
    event.preventDefault();
    navigate(link.href);
  });
}
