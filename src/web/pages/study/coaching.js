// What to work on: a player's faults in groups, with plots, and the ways into their positions.

import { coachedPlayers, coachingOf, folded } from "../model/coaching.js";
import { FAULTS } from "../model/marks.js";
import { playerName } from "../model/pgn.js";
import { counted } from "../model/wording.js";
import { button, download, html, onPress, setIdle } from "../shell/dom.js";
import { percent } from "./players.js";

/** @type {Record<Topic, string>} */
const TITLES = {
  phases: "Accuracy by phase", openings: "Accuracy by opening", clock: "Mistakes by time left",
  kinds: "Mistakes by kind", themes: "Mistakes by theme", slips: "Wins let slip",
};

/**
 * @param {Topic} topic
 * @param {Group<Spot>} group
 * @returns {[number, string]} What its bar plots, and that in words.
 */
function figureOf(topic, { games, moves, accuracy, positions: { length } }) {
  if (topic === "clock") return [length / moves, `${length} in ${counted(moves, "move")}`];
  return accuracy === null ? [length, String(length)] : [accuracy, `${percent(accuracy)}, ${counted(games, "game")}`];
}

/**
 * @param {string} [asked] The player to begin with.
 * @returns {Part}
 */
export const coachingPart = (asked = "") => (act, now) => {
  const chooser = html("select", { "aria-label": "Player", autocomplete: "off" });
  const body = html("div", { class: "topics" });
  const dialog = html("dialog", { id: "coaching", class: "coaching", "aria-label": "What to work on" });
  dialog.append(
    html("div", { class: "actions" }, html("h2", {}, "What to work on"), chooser, button({}, () => dialog.close(), "Close")),
    body,
  );
  document.body.append(dialog);

  /** @type {(spots: Spot[], label: string) => HTMLElement} A win that slipped may have no marked move. */
  const exercises = (spots, label) => {
    const marked = spots.filter(({ mark }) => FAULTS[mark ?? ""]);
    const puzzles = spots.flatMap(({ game, move }) => now().reviews[game].puzzles?.[move] ?? []);
    const drill = button({}, () => marked.length && (dialog.close(), act("drill", marked)), `Drill ${label}`);
    const save = button({}, () => puzzles.length && download(puzzles.join(""), "candor-puzzles.pgn"), `Save ${counted(puzzles.length, "puzzle")}`);
    setIdle(drill, !marked.length);
    setIdle(save, !puzzles.length);
    return html("div", { class: "actions" }, drill, save);
  };

  /** @param {Spot} spot */
  const link = ({ game, move, side, name, mark }) => {
    const show = () => {
      dialog.close();
      act("visit", { game, move, mode: "review" });
    };
    const opponent = playerName(now().games[game], side === "white" ? "black" : "white");
    return button({ class: `move ${FAULTS[mark ?? ""] ?? ""}` }, show, `${name}${mark ?? ""} `, html("small", {}, `against ${opponent}`));
  };

  /** @type {(topic: Topic, groups: Group<Spot>[]) => HTMLElement} */
  const plot = (topic, groups) => {
    const figures = groups.map((group) => figureOf(topic, group));
    const isAccuracy = topic === "phases" || topic === "openings";
    const most = isAccuracy ? 100 : Math.max(...figures.map(([value]) => value)) || 1;
    return html("section", { "data-topic": topic }, html("h3", {}, TITLES[topic]), ...groups.map(({ name, positions }, index) => {
      const [[value, words], bar] = [figures[index], html("i", { class: isAccuracy ? "accuracy" : "" })];
      bar.style.width = `${(100 * value) / most}%`;
      const row = html("details", {}, html("summary", {}, html("span", { title: name }, name), html("span", { class: "bar" }, bar), html("small", {}, words)));
      row.addEventListener("toggle", () => {
        row.append(...(positions.length ? [html("p", {}, ...positions.map(link)), exercises(positions, "these")] : [html("p", {}, "No mistake or blunder.")]));
      }, { once: true });
      return row;
    }));
  };

  function fill() {
    const { spots, topics } = coachingOf(now(), chooser.value);
    const plots = topics.filter(([, groups]) => groups.length).map(([topic, groups]) => plot(topic, groups));
    body.replaceChildren(...(chooser.value ? [exercises(spots, "all"), ...plots] : ["No game has been reviewed to its end."]));
  }

  chooser.addEventListener("change", () => {
    asked = chooser.value;
    fill();
  });
  onPress("open-coaching", () => {
    const players = coachedPlayers(now());
    chooser.replaceChildren(...players.map(({ name, games }) => html("option", { value: name }, `${name}, ${counted(games, "game")}`)));
    chooser.value = (players.find(({ name }) => folded(name) === folded(asked)) ?? players[0])?.name ?? "";
    chooser.hidden = !players.length;
    fill();
    dialog.showModal();
  });
  return () => {};
};
