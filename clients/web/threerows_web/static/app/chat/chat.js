// Table talk: the lines, a field, a few phrases for thumbs, and muting.
import { useAction, useTimeout } from "../hooks.js";
import { ask, askAsPlayer, useAccount, useIdentity } from "../identity.js";
import { lazy } from "../lazy.js";
import { NameField } from "../parts/controls.js";
import { problemNote } from "../parts/notices.js";
import { SavedStore } from "../store.js";
import { h, html, typed, useLayoutEffect, useRef, useState } from "../ui.js";
import { useLines } from "./lines.js";

/** @import { Client } from "../../sdk/threerows.js" */
/** @import { ChatLine } from "../../sdk/types.js" */
/** @import { Talking } from "./lines.js" */

const LONGEST = 280;
const OVERHEARD_TIME = 6000;
const MOST_MUTED = 500;
const PHRASES = {
  waiting: ["Hello", "Good luck", "One moment"],
  playing: ["Good luck", "Nice hand", "Oops", "Thanks"],
  ended: ["Good game", "Well played", "Thanks", "Bye"],
};

const Report = lazy(async () => (await import("../account/report.js")).Report);

/** The ids of those whose lines this browser hides, everywhere. They are not told. */
const muted = new SavedStore("muted", /** @type {string[]} */ ([]));

/** The line being written. A table's chat is drawn anew when play starts. */
const unsent = { id: "", text: "", focused: false };

/**
 * @param {object} props
 * @param {Talking} props.stream
 * @param {(client: Client, text: string) => Promise<unknown>} props.say
 * @param {keyof typeof PHRASES} props.status
 * @param {{table?: string, tournament?: string}} props.where
 * @param {string | null} props.host
 * @param {readonly ({player: string, name: string} | null)[]} props.known Others whose names a speaker might take.
 * @param {string} [props.audience] Who reads what you write.
 * @param {boolean} [props.unused] Show nothing until someone speaks.
 */
export function Chat({ stream, say, status, where, host, known, audience, unused }) {
  const lines = useLines(stream);
  const { player } = useIdentity();
  const hidden = muted.use();
  const id = where.table ?? where.tournament ?? "";
  const [draft, setDraft] = useState(unsent.id === id ? unsent.text : "");
  const field = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (lines && unsent.id === id && unsent.focused) field.current?.focus({ preventScroll: true });
  }, [Boolean(lines)]);
  useLayoutEffect(
    () => () => {
      const input = field.current;
      if (input instanceof HTMLInputElement)
        Object.assign(unsent, {
          id,
          text: input.value,
          focused: Boolean(input.value) && input === document.activeElement,
        });
    },
    [],
  );
  const [speaking, setSpeaking] = useState(false);
  const [reported, setReported] = useState(/** @type {ChatLine | null} */ (null));
  const { blocks = [], moderator = false } = useAccount() ?? {};
  const { run, problem } = useAction();
  if (!lines || (unused && !lines.length)) return null;

  const send = (/** @type {string} */ text) => askAsPlayer((client) => say(client, text));
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!draft.trim()) return;
    // What is typed while the line is on its way stays in the field.
    const sent = () => setDraft((now) => (now.startsWith(draft) ? now.slice(draft.length) : now));
    run(() => send(draft.trim().replace(/\s/g, " ")).then(sent));
  };
  const writing = html`${!player && h(NameField, {})}
    <form class="copy-field" onSubmit=${submit}>
      <input aria-label="Say something" placeholder="Say something" maxlength=${LONGEST} dir="auto" autocomplete="off"
        enterkeyhint="send" ref=${field} value=${draft} onInput=${(/** @type {Event} */ event) => setDraft(typed(event))} />
      <button class="button">Send</button>
    </form>
    <div class="phrases">
      ${PHRASES[status].map(
        (phrase) => html`<button class="button slim" onClick=${() => run(() => send(phrase))}>${phrase}</button>`,
      )}
    </div>`;
  const silenced = new Map(
    lines.filter((line) => hidden.includes(line.player)).map((line) => [line.player, line.name]),
  );
  const shown = lines.filter((line) => !silenced.has(line.player) && !blocks.includes(line.player));
  const namesakes = namesakesAmong([...lines, ...known]);
  /** Beside the name and not in it, where nobody can type them. @param {ChatLine} line */
  const marks = (line) =>
    [
      namesakes.has(line.player) && `#${line.player.slice(0, 4)}`,
      line.player === host && "Host",
      line.moderator && "Moderator",
    ]
      .filter(Boolean)
      .map((mark) => html`<span class="tag">${mark}</span>${" "}`);
  const remove = (/** @type {ChatLine} */ line) =>
    run(() => ask((client) => client.deleteLine(id, line.player, line.id)));
  /** @param {ChatLine} line @returns {[string, () => void][]} */
  const actions = (line) => [
    ["Mute", () => muted.set([line.player, ...hidden].slice(0, MOST_MUTED))],
    ...(player ? [/** @type {[string, () => void]} */ (["Report", () => setReported(line)])] : []),
    ...(moderator ? [/** @type {[string, () => void]} */ (["Delete", () => remove(line)])] : []),
  ];
  return html`<section class="panel stack chat" aria-label="Chat">
    <div class="cluster spread"><h2>Chat</h2><span class="fine">${audience}</span></div>
    ${h(Lines, { lines: shown, own: player?.id, marks, actions })}
    ${reported && h(Report, { key: reported.player, id: reported.player, name: reported.name, where, onClose: () => setReported(null) })}
    ${[...silenced].map(
      ([id, name]) => html`<p class="fine" key=${id}>
        <bdi class="name">${name}</bdi> is muted.${" "}
        <button class="unmute" onClick=${() => muted.set(hidden.filter((other) => other !== id))}>Unmute</button>
      </p>`,
    )}
    ${player || speaking ? writing : html`<div><button class="button slim" onClick=${() => setSpeaking(true)}>Join in</button></div>`}
    ${problemNote(problem)}
  </section>`;
}

/** The ids of those who share a name with someone else. @param {readonly ({player: string, name: string} | null)[]} named */
function namesakesAmong(named) {
  /** @type {Map<string, Set<string>>} */
  const byName = new Map();
  for (const { player, name } of named.filter((each) => each !== null)) {
    const asRead = name
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\p{M}\p{Cf}\s]/gu, "");
    byName.set(asRead, (byName.get(asRead) ?? new Set()).add(player));
  }
  return new Set([...byName.values()].flatMap((ids) => (ids.size > 1 ? [...ids] : [])));
}

/**
 * Stays at the newest line, unless the reader has scrolled up.
 * @param {object} props
 * @param {ChatLine[]} props.lines
 * @param {string} [props.own]
 * @param {(line: ChatLine) => unknown} props.marks
 * @param {(line: ChatLine) => [string, () => void][]} props.actions
 */
function Lines({ lines, own, marks, actions }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const atEnd = useRef(true);
  const last = lines.at(-1);
  useLayoutEffect(() => {
    if (list.current && (atEnd.current || last?.player === own)) list.current.scrollTop = list.current.scrollHeight;
  }, [last]);
  const overheard = useOverheard(last, list);
  const onScroll = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = list.current ?? {};
    atEnd.current = scrollHeight - scrollTop - clientHeight < 20;
  };
  return html`<div class="chat-lines" role="log" aria-label="Lines" tabindex=${last && 0} ref=${list} onScroll=${onScroll}>
    ${lines.map(
      (line) => html`<div key="${line.player}:${line.id}" title=${new Date(line.at).toLocaleString()}>
        <p>
          <a class="name" href="/p/${line.player}"><bdi>${line.name}</bdi></a>${" "}${marks(line)}
          ${line.room === "spectators" && html`<span class="fine">(watching) </span>`}<bdi>${line.text}</bdi>
        </p>
        ${
          line.player !== own &&
          html`<span class="line-actions">${actions(line).map(
            ([label, act]) =>
              html`<button class="fine" aria-label="${label} ${line.name}" onClick=${act}>${label}</button>`,
          )}</span>`
        }
      </div>`,
    )}
  </div>
  ${
    overheard &&
    overheard.player !== own &&
    html`<p class="banner overheard" aria-hidden="true">
      <span><b><bdi>${overheard.name}</bdi></b> <bdi>${overheard.text}</bdi></span>
    </p>`
  }`;
}

/**
 * A hook: for a few seconds, a line that has come while the list was out of sight, as it is under a phone's table.
 * @param {ChatLine | undefined} last @param {{current: HTMLElement | null}} list
 */
function useOverheard(last, list) {
  const [line, setLine] = useState(/** @type {ChatLine | null} */ (null));
  const newest = useRef(last?.at ?? 0);
  useLayoutEffect(() => {
    if (!last || last.at <= newest.current) return;
    newest.current = last.at;
    const { top = 0, bottom = 0 } = list.current?.getBoundingClientRect() ?? {};
    setLine(bottom > innerHeight || top < 0 ? last : null);
  }, [last]);
  useTimeout(line && (() => setLine(null)), OVERHEARD_TIME, line);
  return line;
}
