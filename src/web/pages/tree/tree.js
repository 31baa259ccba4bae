// The search tree of one position, a depth at a time.

import { Board } from "../board/board.js";
import { arrowButton, button, html, keepingFocus, onKeys, reveal, setIdle, svg } from "../shell/dom.js";
import { plyOf, sceneAfter } from "../model/position.js";
import { seenBy, tellingDepths } from "./depths.js";
import { describeNode, lineThrough } from "./detail.js";
import { BOX_HEIGHT, BOX_PADDING, layOutTree } from "./layout.js";
import { SIDE_NAMES, capitalised, counted, reversed, valueText } from "../model/wording.js";

/** @typedef {import("./layout.js").Box} Box */

export class Tree {
  /** @type {Analysis | null} */
  #analysis = null;
  /** @type {string | undefined} */
  #played;
  /** @type {Row | undefined} */
  #answer;
  /** @type {Side} */
  #viewer = "white";
  #tag = "";
  #index = 0;
  #expanded = false;
  /** @type {Box[]} */
  #boxes = [];
  #drawnFor = "";
  #selected = 0;
  /** The node last chosen, which is selected again at every depth that draws it. */
  #wanted = "";
  /** Whether the reader has chosen a node, so that the page's board follows the tree. */
  #leading = false;

  #shallower = arrowButton("left", "Shallower", () => this.turn(-1));
  #deeper = arrowButton("right", "Deeper", () => this.turn(1));
  #title = html("h2", { "aria-live": "polite" });
  #facts = html("p", { class: "facts" });
  #expand = button({ class: "expand" }, () => this.#toggle());
  #choices = html("div", { class: "choices", role: "group", "aria-label": "The choice at each depth" });
  #drawing = svg("svg", { role: "none" });
  #canvas = html("div", { class: "canvas", role: "tree", tabindex: 0, "aria-label": "Search tree" }, this.#drawing);
  #perspective = html("span");
  #words = html("div", { class: "words", tabindex: -1 });
  /** On a narrow screen the page's board is out of sight, so the tree has a small one of its own. */
  #inset = new Board(html("div", { class: "board inset", "aria-hidden": true }));
  #parts;
  #element;
  #preview;

  /**
   * @param {HTMLElement} element
   * @param {(scene: Scene, steps: Step[]) => void} preview Shows a position of the tree on the page's board.
   */
  constructor(element, preview) {
    this.#element = element;
    this.#preview = preview;
    const legend = Object.entries({ best: "best line", exact: "exact", bound: "cut off", unsearched: "not searched" });
    this.#parts = [
      html("div", { class: "pager" }, this.#shallower, this.#title, this.#deeper, this.#facts, this.#expand),
      this.#choices,
      this.#canvas,
      html("p", { class: "legend" }, ...legend.map(([kind, text]) => html("span", { class: kind }, text)), this.#perspective),
      html("div", { class: "detail" }, this.#inset.element, this.#words),
    ];
    onKeys(this.#canvas, {
      ArrowUp: () => this.#choose(this.#selected - 1),
      ArrowDown: () => this.#choose(this.#selected + 1),
      PageUp: () => this.#choose(this.#boxes.findLastIndex((box, at) => at < this.#selected && box.path.length < 2)),
      PageDown: () => this.#choose(this.#boxes.findIndex((box, at) => at > this.#selected && box.path.length < 2)),
      Home: () => this.#choose(0),
      End: () => this.#choose(this.#boxes.length - 1),
      Enter: () => this.#choose(this.#selected),
    });
    this.#drawing.addEventListener("click", ({ target }) => {
      const node = target instanceof Element && target.closest(".node");
      if (node) this.#choose(Number(node.getAttribute("data-index")));
    });
    new ResizeObserver(() => {
      if (this.#drawnFor !== String(this.#space())) requestAnimationFrame(() => this.#draw());
    }).observe(element);
  }

  /**
   * @param {Analysis} whole
   * @param {object} options
   * @param {Side} options.viewer The side that the scores are to be for.
   * @param {string} [options.played] The move made in the game, in UCI.
   * @param {Row} [options.answer] The best move by a deeper search. Its line is then the only one called best.
   * @param {string} options.tag What to write beside that move.
   * @param {boolean} options.grown Whether it is the search already shown, gone deeper. The reader then keeps their place.
   */
  show(whole, { viewer, played, answer, tag, grown }) {
    const analysis = { ...whole, depths: tellingDepths(whole.depths).map((depth) => seenBy(depth, viewer === whole.turn)) };
    const reading = grown ? this.#analysis?.depths.slice(0, -1)[this.#index]?.depth : undefined;
    if (analysis.depths.length === 0) {
      this.say(`${capitalised(analysis.ending ?? "the game is over")}: there is no move to search.`);
      return;
    }
    this.#analysis = analysis;
    this.#played = played;
    this.#answer = answer && (viewer === whole.turn ? answer : reversed(answer));
    this.#viewer = viewer;
    this.#tag = tag;
    if (!grown) [this.#wanted, this.#leading] = [played ?? "", false];
    this.#inset.face(analysis.turn);
    this.#perspective.textContent = `Scores are for ${SIDE_NAMES[viewer]}`;
    this.#choices.replaceChildren(...analysis.depths.map((depth, index) => {
      const { san } = depth.moves[0];
      const changed = index > 0 && analysis.depths[index - 1].moves[0].san !== san;
      const label = `Depth ${depth.depth}: ${san}, confidence ${Math.round(100 * depth.confidence)}%`;
      const attributes = { class: changed ? "changed" : "", tabindex: -1, "data-key": `depth-${depth.depth}`, "aria-label": label, title: label };
      const choice = button(attributes, () => this.#page(index), html("small", {}, String(depth.depth)), san);
      choice.style.setProperty("--confidence", `${100 * depth.confidence}%`);
      return choice;
    }));
    if (!this.#canvas.isConnected) this.#element.replaceChildren(...this.#parts);
    const index = analysis.depths.findIndex(({ depth }) => depth === reading);
    this.#page(index < 0 ? analysis.depths.length - 1 : index);
  }

  /** @param {string} message Shown in place of a tree. */
  say(message) {
    this.#analysis = null;
    this.#element.replaceChildren(html("p", { class: "waiting", role: "status" }, message));
  }

  /** Leaves the page's board alone until a node is chosen again. */
  release() {
    this.#leading = false;
  }

  /** @param {number} step */
  turn(step) {
    this.#page(this.#index + step);
  }

  /** @param {number} index */
  #page(index) {
    const depths = this.#analysis?.depths ?? [];
    if (!depths[index]) return;
    this.#index = index;
    const { depth, nodes, time_ms, confidence } = depths[index];
    this.#title.replaceChildren(`Depth ${depth}`, html("small", {}, ` of ${depths.at(-1)?.depth}`));
    this.#facts.replaceChildren(
      html("b", {}, `confidence ${Math.round(100 * confidence)}%`),
      ` · ${counted(nodes, "node")} · ${time_ms.toLocaleString("en")}\u00a0ms`,
    );
    setIdle(this.#shallower, index === 0);
    setIdle(this.#deeper, index === depths.length - 1);
    [...this.#choices.children].forEach((choice, at) => choice.setAttribute("aria-current", String(at === index)));
    reveal(this.#choices, this.#choices.children[index]);
    this.#draw();
  }

  #toggle() {
    this.#expanded = !this.#expanded;
    this.#canvas.scrollTo(0, 0);
    this.#draw();
  }

  /** The width and height to fill. On a narrow screen the canvas grows with the tree. */
  #space() {
    const { offsetWidth, offsetHeight } = this.#canvas;
    return [offsetWidth, getComputedStyle(this.#canvas).flexGrow === "0" ? Infinity : offsetHeight];
  }

  #draw() {
    if (!this.#analysis) return;
    const { depths } = this.#analysis;
    const depth = depths[this.#index];
    const [[room, headroom], best] = [this.#space(), this.#answer ?? depth.moves[0]];
    this.#drawnFor = String([room, headroom]);
    /** @type {(path: Reply[]) => string[]} */
    const texts = (path) => [
      path.at(-1)?.san ?? (room < 460 ? "" : "Best"),
      valueText(path.at(-1) ?? best),
    ];
    const characters = (/** @type {Reply[]} */ path) => texts(path).join(" ").trim().length;
    const options = { expanded: this.#expanded, played: this.#played, bestLine: best.pv ?? [], room, headroom, characters };
    const { boxes, width, height } = layOutTree(depth, options);
    this.#boxes = boxes;
    this.#expand.textContent = this.#expanded ? "Show top five" : "Expand full search";
    this.#expand.hidden = Boolean(depth.ranks);
    this.#canvas.classList.toggle("expanded", this.#expanded);
    this.#drawing.setAttribute("width", String(width));
    this.#drawing.setAttribute("height", String(height));
    const [edges, nodes] = [svg("g", { "aria-hidden": true }), svg("g")];
    for (const box of boxes.slice(1).sort((a, b) => Number(a.best) - Number(b.best))) {
      edges.append(svg("path", { class: box.best ? "edge best" : "edge", d: box.edge }));
    }
    boxes.forEach((box, index) => nodes.append(drawNode(box, index, texts(box.path), box.key === this.#played ? this.#tag : "")));
    this.#drawing.replaceChildren(edges, nodes);
    this.#select(Math.max(0, boxes.findLastIndex(({ key }) => `${this.#wanted} `.startsWith(`${key} `))));
  }

  /** @param {number} index */
  #choose(index) {
    if (!this.#boxes[index]) return;
    this.#wanted = this.#boxes[index].key;
    this.#leading = true;
    this.#select(index);
  }

  /** @param {number} index */
  #select(index) {
    if (!this.#analysis) return;
    const { fen, depths } = this.#analysis;
    const { path } = this.#boxes[index];
    const node = this.#drawing.querySelectorAll(".node")[index];
    this.#selected = index;
    this.#drawing.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
    node.setAttribute("aria-selected", "true");
    this.#canvas.setAttribute("aria-activedescendant", node.id);

    const isLast = this.#index === depths.length - 1;
    const outlook = { depth: depths[this.#index], answer: this.#answer, isLast, ply: plyOf(fen), viewer: this.#viewer };
    const line = lineThrough(outlook, path);
    const isBest = this.#boxes[index].best;
    const walk = (/** @type {number} */ made) => {
      const arrows = line.slice(made, made + 2).map(({ uci }, at) => ({ uci, kind: at === 0 && isBest ? "best" : "later" })).reverse();
      const scene = { ...sceneAfter(fen, line.slice(0, made)), arrows };
      this.#words.querySelectorAll(".move").forEach((move, at) => move.setAttribute("aria-current", String(at === made - 1)));
      this.#inset.show(scene);
      if (this.#leading) this.#preview(scene, line.slice(0, made));
    };
    keepingFocus(() => this.#words.replaceChildren(...describeNode(outlook, path, (made) => {
      this.#leading = true;
      walk(made);
    })));
    walk(path.length);
    reveal(this.#canvas, node);
  }
}

/**
 * @param {Box} box
 * @param {number} index
 * @param {string[]} texts
 * @param {string} tag
 */
function drawNode({ x, y, width, path, best }, index, [move, value], tag) {
  const bound = path.at(-1)?.bound ?? "exact";
  const kind = bound === "lower" || bound === "upper" ? "bound" : bound;
  return svg(
    "g",
    {
      id: `node-${index}`,
      class: `node ${kind}${best ? " best" : ""}`,
      transform: `translate(${x + 0.5} ${y + 0.5})`,
      role: "treeitem",
      "aria-level": path.length + 1,
      "aria-label": `${move} ${kind === "unsearched" ? "not searched" : value} ${tag}`.trim(),
      "data-index": index,
    },
    svg("rect", { y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT }),
    svg("text", { class: "san", x: BOX_PADDING }, move),
    svg("text", { class: "value", x: width - BOX_PADDING }, value),
    ...(tag ? [svg("text", { class: "tag", x: width, y: BOX_HEIGHT / 2 + 8 }, tag)] : []),
  );
}
