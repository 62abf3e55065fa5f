import { Fan } from "../cards/card.js";
import { useGameChoice } from "../games/choice.js";
import { GUIDES } from "../games/guides.js";
import { useTitle } from "../hooks.js";
import { optionsOf, useGames } from "../parts/house-rules.js";
import { CLOCK_RULE, RATED_CLOCK_RULE } from "../table/clock.js";
import { h, html } from "../ui.js";

const HANDS = [
  ["Straight flush", "Five in a row, of one suit. Up to the ace, it is a royal flush.", "Js Ts 9s 8s 7s"],
  ["Four of a kind", "Four of one rank. Also called quads.", "9s 9h 9d 9c Kh"],
  ["Full house", "Three of one rank and two of another. The three count first.", "Qs Qh Qd 8c 8h"],
  ["Flush", "Any five of one suit.", "Ad Jd Td 8d 7d"],
  ["Straight", "Five in a row, of any suits.", "Qc Jh Ts 9d 8s"],
  ["Three of a kind", "Three of one rank. Also called trips.", "7s 7h 7c Kd Ts"],
  ["Two pair", "Two of one rank and two of another. The higher pair counts first.", "Ks Kh 9c 9d Ah"],
  ["Pair", "Two of one rank.", "Ts Th Ac Qd 7c"],
  ["High card", "None of the above.", "Ah Qs Td 8c 7h"],
];

const AT_EVERY_TABLE = {
  title: "At every table",
  points: [
    "Points add up over a match, and the top score wins. If all are level, it is a draw.",
    `A table may have a clock. ${CLOCK_RULE} ${RATED_CLOCK_RULE}`,
    "Whoever resigns or forfeits cannot win. If two others are left, they play on.",
  ],
};

export function RulesPage() {
  useTitle("How to play");
  const [game, gameChoice] = useGameChoice();
  const info = useGames().latest?.find(({ id }) => id === game.id);
  const houseRules = info && {
    title: "House rules that a new table may choose",
    points: optionsOf(info).map(([, { title, description }]) => html`<b>${title}.</b> ${description}`),
  };
  const guide = GUIDES[game.id];
  const sections = [...guide.finePoints(), AT_EVERY_TABLE, ...(houseRules ? [houseRules] : [])];
  return html`<div class="page">
    <div class="cluster spread"><h1>How to play</h1>${gameChoice}</div>
    <ol class="lessons" key=${game.id}>
      ${guide.lessons(game).map(
        ({ title, text, picture }, step) => html`<li class="panel offer">
          <div class="felt picture">${picture}</div>
          <div class="stack"><h2 class="display">${step + 1}. ${title}</h2><p>${text}</p></div>
        </li>`,
      )}
    </ol>
    <section class="panel stack">
      <h2>Poker hands, strongest first</h2>
      <ol class="hand-ranks">
        ${HANDS.map(
          ([name, definition, cards], place) => html`<li>
            ${h(Fan, { cards: cards.split(" ") })}
            <div><b>${place + 1}. ${name}</b><p class="fine">${definition}</p></div>
          </li>`,
        )}
      </ol>
      <p class="fine">
        Between hands of one kind, the higher ranks win, and then the highest of the other cards. Suits never break a
        ${" "}tie: hands of the same ranks are tied.
      </p>
    </section>
    <div class="fine-points">
      ${sections.map(
        ({ title, points }) => html`<section class="panel stack">
          <h2>${title}</h2>
          <ul class="stack">${points.map((point) => html`<li>${point}</li>`)}</ul>
        </section>`,
      )}
    </div>
  </div>`;
}
