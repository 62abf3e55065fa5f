import { Fan } from "../cards/card.js";
import { useGameChoice } from "../games/choice.js";
import { useTitle } from "../hooks.js";
import { h, html } from "../ui.js";

const HANDS = [
  ["Straight flush", "Js Ts 9s 8s 7s"],
  ["Four of a kind", "9s 9h 9d 9c Kh"],
  ["Full house", "Qs Qh Qd 8c 8h"],
  ["Flush", "Ad Jd Td 8d 7d"],
  ["Straight", "Qc Jh Ts 9d 8s"],
  ["Three of a kind", "7s 7h 7c Kd Ts"],
  ["Two pair", "Ks Kh 9c 9d Ah"],
  ["Pair", "Ts Th Ac Qd 7c"],
  ["High card", "Ah Qs Td 8c 7h"],
];

export function RulesPage() {
  useTitle("How to play");
  const [game, gameChoice] = useGameChoice();
  return html`<div class="page">
    <div class="cluster spread"><h1>How to play</h1>${gameChoice}</div>
    <ol class="lessons" key=${game.id}>
      ${game.lessons().map(
        ({ title, text, picture }, step) => html`<li class="panel offer">
          <div class="felt picture">${picture}</div>
          <div class="stack"><h2 class="display">${step + 1}. ${title}</h2><p>${text}</p></div>
        </li>`,
      )}
    </ol>
    <section class="panel stack">
      <h2>Poker hands, strongest first</h2>
      <ol class="hand-ranks">
        ${HANDS.map(([name, cards]) => html`<li>${h(Fan, { cards: cards.split(" ") })}<span>${name}</span></li>`)}
      </ol>
      <p class="fine">
        Between hands of one kind, the higher cards win. Suits never break a tie.
      </p>
    </section>
  </div>`;
}
