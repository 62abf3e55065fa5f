// Telling listeners of changes, and waking whoever waits for one.

/** @template {Record<string, unknown>} Events */
export class Emitter {
  /** @type {Map<keyof Events, Set<(value: any) => void>>} */
  #listeners = new Map();
  /** @type {(() => void)[]} */
  #sleepers = [];

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * A listener's error is thrown afterwards, so that it cannot break off a step that other tables depend on.
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} value
   */
  emit(name, value) {
    this.wake();
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(value);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  /** @returns {Promise<void>} */
  change() {
    return new Promise((wake) => this.#sleepers.push(wake));
  }

  wake() {
    for (const wake of this.#sleepers.splice(0)) wake();
  }
}
