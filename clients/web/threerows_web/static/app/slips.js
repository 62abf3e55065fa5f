// One press is one decision. Its second half must not land on whatever has taken the control's place.

/** The longest double click that systems allow by default. */
export const DOUBLE_PRESS = 500;

const DECISIVE = "a[href], .button, .target";
/** Holds controls that are meant to be pressed again and again. */
const REPEATING = "[data-repeats]";

/** @param {Event} event */
function controlOf({ target }) {
  const control = target instanceof Element ? target.closest(DECISIVE) : null;
  return control?.closest(REPEATING) ? null : control;
}

/** Cover the spot for a moment, whatever comes to lie under it. @param {MouseEvent} click */
function shield({ clientX, clientY }) {
  const cover = document.body.appendChild(document.createElement("div"));
  cover.className = "shield";
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  cover.onmousedown = (press) => press.preventDefault(); // or the focus would fall to the page
  setTimeout(() => cover.remove(), DOUBLE_PRESS);
}

export function guardAgainstSlips() {
  /** @type {{control: Element, time: number} | null} */
  let keyed = null;

  /** @param {MouseEvent} click */
  const onClick = (click) => {
    const control = controlOf(click);
    if (!control || !click.isTrusted) return;
    if (click.detail) return shield(click);
    // By keyboard: the focus has stayed on the control, or was handed on because the control went away.
    const echo = keyed && (keyed.control === control || !keyed.control.isConnected) ? keyed : null;
    if (echo && click.timeStamp - echo.time < DOUBLE_PRESS) {
      click.preventDefault();
      click.stopImmediatePropagation();
    } else keyed = { control, time: click.timeStamp };
  };

  /** @param {KeyboardEvent} press */
  const onKey = (press) => {
    if (press.key !== "Enter" && press.key !== " ") keyed = null;
    else if (press.repeat && controlOf(press)) press.preventDefault();
  };

  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
