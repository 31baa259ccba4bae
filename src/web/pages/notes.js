// The panel of notes from the search.

import { arrowButton, html, onKeys, setIdle } from "./dom.js";
import { NO_NOTES, addNotes, pageNotes } from "./notes-queue.js";

export class Notes {
  queue = NO_NOTES;
  #text = html("p", { class: "note", "aria-live": "polite" });
  #place = html("span", { class: "place" });
  #older = arrowButton("left", "Older note", () => this.show(pageNotes(this.queue, -1)));
  #newer = arrowButton("right", "Newer note", () => this.show(pageNotes(this.queue, 1)));

  /** @param {HTMLElement} element */
  constructor(element) {
    element.append(this.#text, html("div", { class: "paging" }, this.#older, this.#newer, this.#place));
    onKeys(element, { ArrowLeft: () => this.#older.click(), ArrowRight: () => this.#newer.click() });
    this.show(NO_NOTES);
  }

  /** @param {string[]} notes */
  add(notes) {
    this.show(addNotes(this.queue, notes));
  }

  /** @param {import("./notes-queue.js").Queue} queue */
  show(queue) {
    const { notes, cursor } = (this.queue = queue);
    // A note is its move, a colon, and the remark.
    const [move, ...remark] = notes[cursor]?.split(": ") ?? ["", "Notes from Candor’s search appear here as it plays."];
    this.#text.replaceChildren(html("b", {}, move), remark.join(": "));
    this.#place.textContent = notes.length ? `${cursor + 1} / ${notes.length}` : "";
    setIdle(this.#older, cursor === 0);
    setIdle(this.#newer, cursor >= notes.length - 1);
  }
}
