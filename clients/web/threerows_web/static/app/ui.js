// The vendored view library, in one place. `tsc` cannot see inside `html`, so components are called with `h`.
import { h, htm } from "../vendor/preact.js";

export { Fragment, h, render } from "../vendor/preact.js";
export { useEffect, useErrorBoundary, useId, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";

export const html = htm.bind(h);

/** @param {...unknown} names Class names, or anything falsy for none. */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** The text in the field that an event came from. @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;
