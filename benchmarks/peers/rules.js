// The East-West that both peers share: the deck, whose turn it is, and the showdown.

export const ROWS = 3;
export const ROW_ROOM = 4;
export const PLACEMENTS = 2 * ROWS * ROW_ROOM;

const RANKS = "789TJQKA";
export const DECK = [...RANKS].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));

/** Whose turn it is after that many moves of a match. There is no cut: East deals first, then the deal alternates. */
export function turnAfter(moves) {
  return (Math.floor(moves / PLACEMENTS) + moves) % 2;
}

/** West's points for a finished hand. `cardsOf(seat, row)` gives five cards. */
export function westPoints(cardsOf) {
  const rows = [0, 1, 2].map((row) => Math.sign(strength(cardsOf(0, row)) - strength(cardsOf(1, row))));
  const wins = (side) => rows.filter((winner) => winner === side).length >= 2;
  return wins(1) - wins(-1);
}

const CATEGORIES = { 11111: 0, 2111: 1, 221: 2, 311: 3, 32: 6, 41: 7 };

function strength(cards) {
  const counts = new Map();
  for (const card of cards) {
    const rank = RANKS.indexOf(card[0]);
    counts.set(rank, (counts.get(rank) ?? 0) + 1);
  }
  const groups = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  const straight = groups.length === 5 && groups[0][0] - groups[4][0] === 4;
  const flush = cards.every((card) => card[1] === cards[0][1]);
  const shape = groups.map(([, count]) => count).join("");
  const category = straight && flush ? 8 : flush ? 5 : straight ? 4 : CATEGORIES[shape];
  return category * 8 ** 5 + groups.reduce((value, [rank]) => value * 8 + rank, 0);
}
