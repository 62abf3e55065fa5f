// Cards move rather than jump: after each render, a card whose place changed is animated from where it was.
import { useLayoutEffect, useRef } from "../ui.js";

const GLIDE = { duration: 280, easing: "cubic-bezier(.2, .7, .2, 1)" };
const DRAG_THRESHOLD = 6;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** How far from home each card was let go, so that its glide starts under the pointer. @type {Map<string, number[]>} */
const released = new Map();

/**
 * Layout positions ignore transforms, so a card in flight measures at its destination.
 * @param {HTMLElement} element
 * @returns {number[]}
 */
function placeOf(element) {
  const { offsetLeft, offsetTop, offsetParent } = element;
  const [x, y] = offsetParent instanceof HTMLElement ? placeOf(offsetParent) : [0, 0];
  return [x + offsetLeft, y + offsetTop];
}

/** @param {HTMLElement} card @param {number} x @param {number} y */
function glideFrom(card, x, y, delay = 0) {
  if (reducedMotion.matches || Math.hypot(x, y) < 2) return;
  const frames = { translate: [`${x}px ${y}px`, "0 0"], zIndex: [20, 20] };
  card.animate(frames, { ...GLIDE, delay, fill: "backwards" });
}

/**
 * A ref for the element whose `data-card` descendants glide. New ones are dealt from its `data-pile`, if it has one.
 */
export function useGlide() {
  const area = useRef(/** @type {HTMLElement | null} */ (null));
  const last = useRef({ width: 0, places: /** @type {Map<string, number[]>} */ (new Map()) });
  useLayoutEffect(() => {
    const root = area.current;
    if (!root) return;
    const origin = placeOf(root);
    const within = (/** @type {HTMLElement} */ element) => placeOf(element).map((value, axis) => value - origin[axis]);
    const pile = /** @type {HTMLElement | null} */ (root.querySelector("[data-pile]"));
    const places = new Map();
    let dealt = 0;
    for (const card of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-card]"))) {
      const name = card.dataset.card ?? "";
      const [x, y] = within(card);
      places.set(name, [x, y]);
      const before = last.current.places.get(name);
      const from = before ?? (pile && within(pile));
      if (!from || last.current.width !== root.offsetWidth) continue; // the first render, or a resized window
      const [dx, dy] = released.get(name) ?? [0, 0];
      glideFrom(card, from[0] + dx - x, from[1] + dy - y, before ? 0 : Math.min(200, 40 * dealt++));
    }
    released.clear();
    last.current = { width: root.offsetWidth, places };
  });
  return area;
}

/**
 * Call on `pointerdown` at or around a card. A press that does not travel stays a click.
 * @param {PointerEvent} press
 * @param {(target: string) => void} onDrop Gets the `data-drop` of the element under the pointer, and must render.
 */
export function drag(press, onDrop) {
  const grip = /** @type {HTMLElement} */ (press.currentTarget);
  const card = /** @type {HTMLElement | null} */ (grip.querySelector("[data-card]"));
  if (!card || press.button || !press.isPrimary) return;
  const listening = new AbortController();
  /** @type {HTMLElement | undefined} */
  let target;
  /** @type {number[] | null} */
  let offset = null;

  const move = (/** @type {PointerEvent} */ { clientX, clientY, isPrimary }) => {
    const [x, y] = [clientX - press.clientX, clientY - press.clientY];
    if (!isPrimary || (!offset && Math.hypot(x, y) < DRAG_THRESHOLD)) return;
    offset = [x, y];
    card.style.translate = `${x}px ${y}px`;
    card.toggleAttribute("data-dragged", true);
    target?.removeAttribute("data-over");
    const under = /** @type {HTMLElement[]} */ (document.elementsFromPoint(clientX, clientY));
    target = under.find((element) => element !== grip && element.matches("[data-drop]"));
    target?.setAttribute("data-over", "");
  };

  const release = (/** @type {PointerEvent} */ { type, isPrimary }) => {
    if (!isPrimary) return;
    listening.abort();
    if (!offset) return;
    swallowClick();
    card.style.translate = "";
    card.removeAttribute("data-dragged");
    target?.removeAttribute("data-over");
    if (!target?.dataset.drop || type === "pointercancel") return glideFrom(card, offset[0], offset[1]);
    released.set(card.dataset.card ?? "", offset);
    onDrop(target.dataset.drop);
  };

  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
  // Otherwise Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  grip.addEventListener("touchmove", (touch) => offset && touch.preventDefault(), { signal, passive: false });
}

/** A mouse sends a click straight after the release that ends a drag. */
function swallowClick() {
  const swallow = (/** @type {Event} */ click) => click.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
}
