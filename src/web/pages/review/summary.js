// Each player's figures over all the games of a review.

import { byId, html, onPress } from "../shell/dom.js";
import { COUNTED_MARKS, percent } from "../study/players.js";

const PHASES = /** @type {const} */ (["opening", "middlegame", "ending"]);

/** @param {Summary | undefined} summary */
export function setUpSummary(summary) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("summary"));
  onPress("open-summary", () => dialog.showModal());
  onPress("close-summary", () => dialog.close());
  if (!summary) return byId("figures").append("The review ended early, so it has no summary.");
  const titles = ["Player", "Games", "Accuracy", "Opening", "Middlegame", "Ending", ...COUNTED_MARKS.map(([, mark]) => mark)];
  const rows = summary.players.map((player) => html(
    "tr",
    {},
    html("th", { scope: "row" }, player.name),
    html("td", {}, String(player.games)),
    html("td", {}, html("b", {}, percent(player.accuracy))),
    ...PHASES.map((phase) => html("td", {}, percent(player.phases[phase].accuracy))),
    ...COUNTED_MARKS.map(([field, , kind]) => html("td", { class: player[field] ? kind : "" }, String(player[field]))),
  ));
  const head = html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title)));
  byId("figures").append(html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows)));
}
