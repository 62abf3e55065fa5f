// Loading, acting and listening, as every screen does them.
import { ThreeRowsError } from "../sdk/threerows.js";
import { ask, useIdentity } from "./identity.js";
import { Store } from "./store.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./ui.js";
import { spelled } from "./words.js";

/** @import { Client } from "../sdk/threerows.js" */

const RETRY_PAUSE = 3000;
const FIELDS = "select, textarea, input:not([type=range], [type=checkbox])";

/** A refusal in words. Anything else is a bug, and is reported as one too. @param {unknown} error */
export function explained(error) {
  if (error instanceof ThreeRowsError) return error.code === "bad_request" ? reworded(error.message) : error.message;
  reportError(error);
  return "Something went wrong on this page.";
}

/** A decoder's message is for programmers, and is known by its backticks. @param {string} message */
function reworded(message) {
  if (!/`|^JSON |^Invalid enum/.test(message)) return message;
  const field = /`\$.*?(\w+)(\[\d+\])*`/.exec(message)?.[1];
  return field ? `“${spelled(field)}” cannot have that value.` : "The server could not read that. Reload the page.";
}

/**
 * What `request` answers, asked again when `inputs` or the player change, and `every` so many milliseconds while the
 * tab is in view. A passing failure is tried again by itself. `value` is always for the current inputs; `latest`
 * keeps the last answer while the next is on its way. A null `request` asks nothing.
 * @template T
 * @param {((client: Client, signal: AbortSignal) => Promise<T>) | null} request
 * @param {unknown[]} inputs
 * @param {{every?: number, delay?: number}} [timing]
 * @returns {{value?: T, latest?: T, problem?: string}}
 */
export function useAnswer(request, inputs, { every, delay = 0 } = {}) {
  const key = JSON.stringify([useIdentity().player?.token, Boolean(request), inputs]);
  const [state, setState] = useState(/** @type {{key?: string, value?: T, latest?: T, problem?: string}} */ ({}));
  useLayoutEffect(() => {
    if (!request) return;
    const stop = new AbortController();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const load = async (first = false) => {
      let again = every;
      try {
        if (first || !document.hidden) {
          const value = await ask((client) => request(client, stop.signal));
          if (!stop.signal.aborted) setState({ key, value, latest: value });
        } else again ??= RETRY_PAUSE;
      } catch (error) {
        if (stop.signal.aborted) return;
        const problem = explained(error);
        setState((old) => ({ key, problem, value: old.key === key ? old.value : undefined }));
        if (error instanceof ThreeRowsError && error.retry) again ??= RETRY_PAUSE;
      }
      if (again && !stop.signal.aborted) timer = setTimeout(load, again);
    };
    // At once, so that the request is on its way while the page is laid out.
    if (delay) timer = setTimeout(() => load(true), delay);
    else load(true);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [key]);
  return state.key === key ? state : { latest: state.latest };
}

/**
 * A list that grows a page at a time. Give the component that uses it a `key`, to start afresh for other inputs.
 * @template T
 * @param {(client: Client, cursor: string | null) => Promise<{items: readonly T[], cursor: string | null}>} request
 */
export function usePages(request) {
  const [earlier, setEarlier] = useState({
    items: /** @type {T[]} */ ([]),
    cursor: /** @type {string | null} */ (null),
  });
  const { value, problem } = useAnswer((client) => request(client, earlier.cursor), [earlier.cursor]);
  const items = [...earlier.items, ...(value?.items ?? [])];
  const more = value?.cursor ? () => setEarlier({ items, cursor: value.cursor }) : null;
  return { items: value || earlier.cursor ? items : undefined, more, problem };
}

/** What buttons are doing just now. @type {Set<Promise<unknown>>} */
const underWay = new Set();

/** A reload waits for this, or it could leave a table made and its seat not taken. */
export const actionsDone = () => Promise.all(underWay);

/** Runs what a button does, one at a time, and keeps how the last try went, to be shown beside that button. */
export function useAction() {
  const [state, setState] = useState({ busy: false, done: false, problem: "" });
  const running = useRef(false);
  /** @param {() => Promise<unknown>} action */
  async function run(action) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, done: false, problem: "" });
    const outcome = action().then(() => "", explained);
    underWay.add(outcome);
    const problem = await outcome;
    underWay.delete(outcome);
    running.current = false;
    setState({ busy: false, done: !problem, problem });
  }
  return { ...state, run, forget: () => setState((old) => ({ ...old, problem: "" })) };
}

/** What calls for the player on another page. It goes first in the tab's title. */
export const attention = new Store("");

/** @param {string} title */
export function useTitle(title) {
  const whole = [...new Set([attention.use(), title, "Three Rows"])].filter(Boolean).join(" · ");
  useEffect(() => void (document.title = whole), [whole]);
}

const TYPING_PAUSE = 1500;
/** The last field to be typed in, and when. */
const typing = { field: /** @type {Element | null} */ (null), at: 0 };

// If a field goes while someone types in it, the rest of their sentence is not meant for the page.
addEventListener(
  "keydown",
  (event) => {
    if (event.target instanceof Element && event.target.matches(FIELDS))
      typing.field = event.key === "Enter" ? null : event.target;
    else if (typing.field?.isConnected === false && event.timeStamp - typing.at < TYPING_PAUSE) event.preventDefault();
    else typing.field = null;
    typing.at = event.timeStamp;
  },
  { capture: true },
);

/**
 * Keys for the whole page, except where a field has its own use for them.
 * @param {Record<string, () => void>} actions
 */
export function useKeys(actions) {
  const current = useRef(actions);
  current.current = actions;
  useLayoutEffect(() => {
    const listener = (/** @type {KeyboardEvent} */ event) => {
      const inField = event.target instanceof Element && event.target.matches(FIELDS);
      const action = current.current[event.key];
      if (!action || inField || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      // A held arrow scrubs, but a held digit must not play the next card too.
      if (!event.repeat || event.key.startsWith("Arrow")) action();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/**
 * Run the latest `action` once, `delay` milliseconds after `cause` last changed. A null `action` waits for nothing.
 * @param {(() => void) | null} action @param {number} delay @param {unknown} cause
 */
export function useTimeout(action, delay, cause) {
  const current = useRef(action);
  current.current = action;
  useLayoutEffect(() => {
    if (!action) return;
    const timer = setTimeout(() => current.current?.(), delay);
    return () => clearTimeout(timer);
  }, [cause, !action]);
}
