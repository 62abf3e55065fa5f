// A server has the files of one build only. A page that lacks one of another build's is loaded again.
// This file's address names no build and it imports nothing, so any node can serve it.

/** Behind a proxy that alternates between two builds, each try leaves more of the files in the cache. */
const MOST_TRIES = 20;
const PAUSE = 200;
const FORGET_AFTER = 60_000;
const KEY = "threerows.reloads";

/**
 * Reload the page. It settles only if that would not help, as when the server is out of reach.
 * @param {unknown} [error] Why a module did not load.
 */
export async function reload(error = new TypeError()) {
  if (!(error instanceof TypeError)) return; // the file came, and has a fault
  try {
    const last = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    const tries = Date.now() - last.time < FORGET_AFTER ? last.tries : 0;
    if (tries >= MOST_TRIES) return;
    await new Promise((wake) => setTimeout(wake, tries * PAUSE));
    if (!(await fetch(location.href, { method: "HEAD" })).ok) return;
    sessionStorage.setItem(KEY, JSON.stringify({ tries: tries + 1, time: Date.now() }));
  } catch {
    return; // offline, or with nowhere to count the tries
  }
  location.reload();
  await new Promise(() => {});
}

async function checkThatPageStarted() {
  const script = /** @type {HTMLScriptElement} */ (document.querySelector("script[src*='/app/']"));
  try {
    await import(script.src);
  } catch (error) {
    await reload(error);
    document.body.textContent = "This page did not load. Check the connection, then reload.";
    return;
  }
  const hasStyles = getComputedStyle(document.body).getPropertyValue("--page");
  if (!hasStyles) await reload();
}

checkThatPageStarted();
