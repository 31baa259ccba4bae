// The tree beside a game in play. It is fetched, with all it imports, when first asked for.

import { ask, messageOf, positionIn } from "./api.js";
import { byId, html } from "./dom.js";
import { moveNumber, plyOf } from "./position.js";
import { Tree } from "./tree.js";

/** A trace is large, so only the latest few are kept. */
const KEPT_TRACES = 8;

// The tree measures its panel, so its styles must be there before it draws.
const styles = html("link", { rel: "stylesheet", href: "/tree.css" });
await new Promise((settle) => {
  styles.onload = styles.onerror = settle;
  document.head.append(styles);
});

export class TreePanel {
  /** @type {Map<string, { analysis: Analysis, replayed: boolean }>} */
  #traces = new Map();
  #subject = "";
  #replay = new AbortController();

  /** @param {(scene: Scene, steps: Step[]) => void} preview */
  constructor(preview) {
    this.tree = new Tree(byId("tree"), preview);
  }

  /**
   * @param {ReturnType<typeof positionIn>} position
   * @param {Analysis} analysis
   */
  keep(position, analysis, replayed = false) {
    this.#traces.set(JSON.stringify(position), { analysis, replayed });
    if (this.#traces.size > KEPT_TRACES) this.#traces.delete([...this.#traces.keys()][0]);
  }

  close() {
    this.#replay.abort();
    this.#subject = "";
  }

  /** Makes way for a search that is about to choose a move. */
  expect() {
    this.close();
    byId("subject").textContent = "Candor’s next move";
    this.tree.say("Candor is thinking. Its tree appears with its move.");
  }

  /**
   * Shows the search of the position after some of a game's moves, replaying it if no trace was kept.
   * @param {GameState} game
   * @param {number} made
   * @param {object} strength The level and budget to replay with.
   */
  async show(game, made, strength) {
    const position = positionIn(game, made);
    const [key, played] = [JSON.stringify(position), game.moves[made]];
    if (key + played?.uci === this.#subject) return;
    this.close();
    this.#subject = key + played?.uci;
    const name = played ? `${moveNumber(plyOf(game.start) + made)} ${played.san}` : "The position on the board";
    byId("subject").textContent = name;
    if (!this.#traces.has(key)) {
      const { signal } = (this.#replay = new AbortController());
      this.tree.say("Replaying the search: no trace was kept, so Candor is analysing this position afresh.");
      try {
        this.keep(position, (await ask("search", { ...position, ...strength, trace: true }, signal)).analysis, true);
      } catch (error) {
        if (signal.aborted) return;
        this.#subject = "";
        this.tree.say(messageOf(error));
      }
    }
    const trace = this.#traces.get(key);
    if (!trace) return;
    byId("subject").textContent = `${name}: ${trace.replayed ? "analysed afresh" : "the search that chose it"}`;
    this.tree.show(trace.analysis, played?.uci);
  }
}
