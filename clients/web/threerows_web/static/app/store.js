// Values that outlive a component, and those that outlive the page.
import { useLayoutEffect, useState } from "./ui.js";

const PREFIX = "threerows.";
const REMEMBERED_TABLES = 200;

/** @template T */
export class Store {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of this.#listeners) listener();
  }

  /** A hook: the value, and another render whenever it changes. */
  use() {
    const [, rerender] = useState({});
    useLayoutEffect(() => {
      const listener = () => rerender({});
      this.#listeners.add(listener);
      return () => void this.#listeners.delete(listener);
    }, [this]);
    return this.value;
  }
}

/**
 * A store kept in `localStorage` and shared by the browser's tabs. Where storage is refused, it lasts for the page.
 * @template T
 * @extends {Store<T>}
 */
export class SavedStore extends Store {
  /** @param {string} name @param {T} initial */
  constructor(name, initial) {
    super(read(PREFIX + name) ?? initial);
    this.key = PREFIX + name;
    addEventListener("storage", (event) => {
      if (event.key === this.key || event.key === null) super.set(read(this.key) ?? initial);
    });
  }

  /** @param {T} value */
  set(value) {
    super.set(value);
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
    } catch (error) {
      console.warn("This browser refused to save", this.key, error);
    }
  }
}

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @typedef {object} TableNotes What this browser remembers of a table.
 * @property {number} [seen] The last showdown seen.
 * @property {string[]} [draft] An unfinished arrangement.
 * @property {boolean} [visited] It has been on screen since play started.
 * @property {string} [dismissed] The last notice about it that was sent away.
 * @property {string} [commitment] As first seen.
 * @property {{player: string, entropy: string}} [joined] What was sent to take a seat.
 */
const notes = new SavedStore("tables", /** @type {[string, TableNotes][]} */ ([]));

/** @param {string} table */
export const notesOn = (table) => notes.value.find(([id]) => id === table)?.[1] ?? {};

/** @param {string} table @param {TableNotes} change */
export function noteOn(table, change) {
  const others = notes.value.filter(([id]) => id !== table).slice(0, REMEMBERED_TABLES - 1);
  notes.set([[table, { ...notesOn(table), ...change }], ...others]);
}

/** A hook. @param {string} table @returns {[TableNotes, (change: TableNotes) => void]} */
export function useTableNotes(table) {
  notes.use();
  return [notesOn(table), (change) => noteOn(table, change)];
}
