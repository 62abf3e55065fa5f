// The standings as a file for a spreadsheet.
import { saveFile } from "../parts/saving.js";
import { namesIn } from "./wording.js";

/** @import { TournamentView } from "../../sdk/types.js" */

const HEADINGS = ["place", "name", "points", "tiebreak", "score", "withdrawn", "player"];

/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** Where a formula could start inside a name: a spreadsheet that splits at another separator ignores our quotes. */
const FORMULA_AFTER_SEPARATOR = /[;,|\t](?=[\s"\p{Cf}]*[=+\-@＝＋－＠])/gu;

/** A spreadsheet would run `=1+1`, and turn `007` into 7. After an apostrophe both stay text. @param {string} name */
function textCell(name) {
  const guarded = name.replace(/^(?!\p{L})/u, "'").replace(FORMULA_AFTER_SEPARATOR, "$&'");
  return `"${guarded.replaceAll('"', '""')}"`;
}

/** @param {number} points */
const numberCell = (points) => Number(points.toFixed(4));

/** @param {TournamentView} view */
export function saveStandings(view) {
  const names = namesIn(view);
  const rows = view.standings.map(({ place, placed, points, tiebreak, score, withdrawn, player }) => [
    placed ? place : "",
    textCell(names.get(player) ?? ""),
    numberCell(points),
    numberCell(tiebreak),
    score,
    withdrawn,
    player,
  ]);
  const text = BYTE_ORDER_MARK + [HEADINGS, ...rows].map((row) => `${row.join(",")}\r\n`).join("");
  saveFile(`standings-${view.tournament}.csv`, text, "text/csv;charset=utf-8");
}
