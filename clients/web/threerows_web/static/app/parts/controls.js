// Controls that more than one screen uses.
import { useTimeout } from "../hooks.js";
import { chosenName, signupCode, useIdentity } from "../identity.js";
import { useSignInLink } from "../router.js";
import { server } from "../server.js";
import { classes, h, html, typed, useId, useLayoutEffect, useRef, useState } from "../ui.js";
import { icon } from "./icons.js";

/** @import { ComponentChildren } from "../../vendor/preact.js" */

const ASKING_TIME = 10_000;
const ANSWERING_KEYS = ["Tab", "Shift", "Enter", " "];

/**
 * One of a few, all in view.
 * @param {{label: string, options: [any, string][], value: unknown, onChange: (value: any) => void}} props
 */
export function Choice({ label, options, value, onChange }) {
  const group = useId();
  return html`<div class="choice" role="radiogroup" aria-label=${label}>
    ${options.map(
      ([option, text]) => html`<label>
        <input type="radio" name=${group} checked=${option === value} onChange=${() => onChange(option)} />${text}
      </label>`,
    )}
  </div>`;
}

/** @param {{label: string, value: boolean, disabled?: boolean, onChange: (value: boolean) => void}} props */
export function Switch({ label, value, disabled, onChange }) {
  return html`<input class="switch" type="checkbox" role="switch" aria-label=${label} checked=${value}
    disabled=${disabled} onChange=${() => onChange(!value)} />`;
}

/**
 * A line of a form: a name, what it means, and its control.
 * @param {string} title
 * @param {string} about
 * @param {ComponentChildren} control
 */
export const setting = (title, about, control) => html`<div class="setting">
  <div><b>${title}</b>${about && html`<p class="fine">${about}</p>`}</div>
  ${control}
</div>`;

/**
 * A button for what cannot be undone: it asks first, and stops asking once anything else is done.
 * @param {{label: ComponentChildren, question: string, onConfirm: () => void, class?: string}} props
 */
export function Confirm({ label, question, onConfirm, class: extra }) {
  const [asking, setAsking] = useState(false);
  const button = useRef(/** @type {HTMLElement | null} */ (null));
  useTimeout(asking ? () => setAsking(false) : null, ASKING_TIME, asking);
  useLayoutEffect(() => {
    if (!asking) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const elsewhere = (/** @type {Event} */ { target }) =>
      target instanceof Element && !target.closest(".shield") && !button.current?.contains(target);
    // Not before the click: the buttons shift, and a finger would land on another. A dragged card sends none.
    const onCard = (/** @type {Event} */ { target }) => target instanceof Element && target.closest(".grip");
    addEventListener("pointerup", (event) => onCard(event) && setAsking(false), options);
    addEventListener("click", (event) => elsewhere(event) && setTimeout(() => setAsking(false)), options);
    addEventListener("keydown", ({ key }) => ANSWERING_KEYS.includes(key) || setAsking(false), options);
    return () => listening.abort();
  }, [asking]);
  const press = () => {
    setAsking(!asking);
    if (asking) onConfirm();
  };
  const cancel = () => {
    setAsking(false);
    button.current?.focus();
  };
  return html`
    <button ref=${button} type="button" class=${classes("button", extra, asking && "danger")} onClick=${press}
      aria-live="polite">${asking ? question : label}</button>
    ${asking && html`<button type="button" class=${classes("button bare", extra)} onClick=${cancel}>Cancel</button>`}`;
}

/** @param {{label: string, text: string, class?: string}} props */
export function CopyButton({ label, text, class: extra }) {
  const [outcome, setOutcome] = useState("");
  useTimeout(outcome ? () => setOutcome("") : null, 2000, outcome);
  const onClick = async () => setOutcome((await copy(text)) ? "Copied" : "The browser would not copy");
  return html`<button type="button" class=${classes("button", extra)} onClick=${onClick} aria-live="polite">
    ${icon(outcome === "Copied" ? "tick" : "link")}${outcome || label}
  </button>`;
}

/** `navigator.clipboard` is missing on plain HTTP, where only the old way works. @param {string} text */
async function copy(text) {
  if (navigator.clipboard)
    return navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  removeEventListener("copy", supply);
  return copied;
}

/** Text to take away, with a button that copies it. @param {{label: string, text: string, action: string}} props */
export function CopyField({ label, text, action }) {
  const selectAll = (/** @type {FocusEvent} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  return html`<div class="copy-field">
    <input readonly aria-label=${label} value=${text} onFocus=${selectAll} />${h(CopyButton, { label: action, text })}
  </div>`;
}

/** For a visitor, the name that their first action will register. For a player, who they are. Either may sign in. */
export function NameField() {
  const { player, former } = useIdentity();
  const name = chosenName.use();
  const code = signupCode.use();
  const signInLink = useSignInLink();
  const id = useId();
  const signIn = (/** @type {unknown} */ text) =>
    !["/me", "/join"].includes(location.pathname) && html` <a href=${signInLink}>${text}</a>`;
  if (player) return html`<p class="fine">Playing as <bdi>${player.name}</bdi>.${signIn("Not you? Sign in")}</p>`;
  return html`<div class="name-field">
    <label for=${id}>Your name</label>
    <input id=${id} value=${name} maxlength="40" autocomplete="nickname" dir="auto" aria-describedby="${id}-note"
      onInput=${(/** @type {Event} */ event) => chosenName.set(typed(event))} />
    ${
      server.registration === "closed" &&
      html`<label for="${id}-code">Sign-up code</label>
        <input id="${id}-code" value=${code} autocomplete="off" autocapitalize="off" spellcheck=${false}
          onInput=${(/** @type {Event} */ event) => signupCode.set(typed(event).replace(/.*#/, ""))} />`
    }
    <p id="${id}-note" class="fine">
      ${
        former
          ? html`A name typed here makes a new player, with no history.${signIn(html`Go on as <bdi>${former}</bdi>`)}`
          : html`Keep it or type your own. It is public.${signIn("Played before?")}`
      }
    </p>
  </div>`;
}
