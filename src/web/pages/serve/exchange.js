// Taking a FEN or PGN in, by the dialog or by a drop, and giving games out.

import { bareText, isBlank } from "../model/game.js";
import { resultOf, withOpening, writePgn } from "../model/pgn.js";
import { annotationsFor } from "../model/results.js";
import { gameOf, positionAfter, viewOf } from "../model/shown.js";
import { batchOf } from "../model/view-actions.js";
import { counted } from "../model/wording.js";
import { byId, download, onPress, setText, singly } from "../shell/dom.js";
import { Refusal, ask, readGames } from "./api.js";
import { listedGames } from "./game-names.js";
import { birth, played } from "./jobs.js";

/** A first line of ranks, perhaps with a label or in quotes. No PGN starts so. */
const FEN = /^\s*(?:(?:position\s+)?fen:?\s*)?["']?([1-8a-z]+(?:\/[1-8a-z]*){3,}[^"']*)["']?\s*$/i;

/**
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function readText(text, signal) {
  const fen = text.match(FEN)?.[1];
  if (!fen) return readGames(new Blob([text]), signal);
  /** @type {GameState} */
  const { start, chess960, warnings } = await ask("game", { fen }, signal);
  return { games: [{ ...bareText(start), chess960 }], warnings };
}

/**
 * Of several files, one that cannot be read is named and the others are loaded.
 * @param {File[]} files
 * @param {AbortSignal} signal
 */
async function readFiles(files, signal) {
  if (files.length === 1) return readGames(files[0], signal);
  const [games, warnings] = [/** @type {GameText[]} */ ([]), /** @type {string[]} */ ([])];
  for (const file of files) {
    const read = await readGames(file, signal).catch((error) => {
      if (error instanceof Refusal) return { games: [], warnings: [error.message.slice(0, -1)] };
      throw error;
    });
    games.push(...read.games);
    warnings.push(...read.warnings.map((warning) => `${file.name}: ${warning}`));
  }
  if (!games.length) throw new Refusal(`${warnings.join("; ")}.`);
  return { games, warnings };
}

/** @type {Part} */
export function exchangePart(act, now) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("exchange"));
  const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
  const withReview = /** @type {HTMLInputElement} */ (byId("with-review"));
  /** Until it is typed in, the box keeps up with the game. */
  let isEdited = false;
  let loading = new AbortController();
  const say = (/** @type {string} */ text) => (dialog.open ? (byId("exchange-message").textContent = text) : act("tell", text));

  /** @type {(game: Game, ending?: string | null) => string} */
  const pgnOf = (game, ending) => {
    const annotations = withReview.checked ? annotationsFor(now(), game.id) : undefined;
    return writePgn(annotations ? withOpening(game, now().reviews[game.id]) : game, ending, annotations);
  };
  const ownPgn = () => pgnOf(gameOf(now()), positionAfter(now(), gameOf(now()).end)?.ending);
  const ownFen = () => positionAfter(now(), viewOf(now()).at)?.fen ?? "";
  const storedGames = () => listedGames(now()).filter((game) => !isBlank(game));

  /** @param {State} state */
  function fill(state) {
    if (!dialog.open) return;
    const batch = batchOf(state).length;
    byId("review-choice").hidden = !Object.keys(state.reviews).length;
    setText(byId("fen"), ownFen());
    setText(byId("review-pgn"), !isEdited && batch > 1 ? `Review all ${batch}` : "Review PGN");
    if (isEdited || box.value === ownPgn()) return;
    box.value = ownPgn();
    if (document.activeElement === box) box.select();
  }

  /** @type {(read: (signal: AbortSignal) => ReturnType<typeof readFiles>, review: boolean) => Promise<void>} */
  async function load(read, review) {
    loading.abort();
    const { signal } = (loading = new AbortController());
    if (dialog.open) say("Reading…");
    try {
      const { games, warnings } = await read(signal);
      if (signal.aborted) return;
      isEdited = false;
      if (!warnings.length) dialog.close();
      act("load", birth(), games, review);
      if (warnings.length) say(`Loaded, with a warning: ${warnings.join("; ")}.`);
    } catch (error) {
      if (!signal.aborted) say(/** @type {Error} */ (error).message);
    }
  }

  onPress("open-exchange", () => {
    isEdited = false;
    setText(byId("delete-all"), "Delete all");
    dialog.showModal();
    say("");
    fill(now());
    // On a phone the keyboard would cover the buttons.
    if (!matchMedia("(pointer: coarse)").matches) box.focus();
  });

  // What is pasted takes the place of the text in the box. Only a second click puts the caret among it.
  let isCaretAsked = false;
  box.addEventListener("focus", () => {
    isCaretAsked = false;
    box.select();
    box.scrollTo(0, 0);
  });
  box.addEventListener("click", () => {
    if (!isCaretAsked && box.selectionStart === box.selectionEnd) box.select();
    isCaretAsked = true;
  });
  box.addEventListener("paste", ({ clipboardData }) => (!isEdited || FEN.test(clipboardData?.getData("text") ?? "")) && box.select());
  box.addEventListener("input", () => {
    isEdited = true;
    fill(now());
  });
  withReview.addEventListener("change", () => fill(now()));

  onPress("load", () => (isEdited ? load((signal) => readText(box.value, signal), false) : say("This game is on the board. Paste another to load it.")));
  onPress("review-pgn", () => {
    if (isEdited) return load((signal) => readText(box.value, signal), true);
    dialog.close();
    act("reviewBatch");
  });
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  onPress("open-file", () => picker.click());
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    if (files.length) load((signal) => readFiles(files, signal), false).then(() => (picker.value = ""));
  });

  for (const [name, own] of Object.entries({ FEN: ownFen, PGN: ownPgn })) {
    onPress(`copy-${name.toLowerCase()}`, async () => {
      if (!own()) return say(`There is no ${name} to copy until Candor answers.`);
      const copied = (async () => navigator.clipboard.writeText(own()))();
      say(await copied.then(() => `${name} copied.`, () => "The browser would not copy. Select the text and copy it yourself."));
    });
  }
  onPress("save-pgn", () => download(ownPgn(), "candor.pgn"));
  onPress("save-all", async () => {
    const [texts, { signal }] = [/** @type {string[]} */ ([]), new AbortController()];
    let isAnswering = true;
    say("Writing…");
    for (const game of storedGames()) {
      // Only the server knows a draw by the rules. Without it, such a game goes out unfinished.
      const asked = isAnswering && resultOf(game) === "*" && ask("game", played({ game, id: game.end }), signal);
      texts.push(pgnOf(game, asked ? (await asked.catch(() => (isAnswering = false))).ending : null));
    }
    if (texts.length) download(texts.join("\n"), "candor-games.pgn");
    say(texts.length ? `Saved ${counted(texts.length, "game")}. “Open file” brings them back.` : "There is no game to save.");
  });
  /** @param {Game[]} games */
  const remove = (games) => {
    dialog.close();
    act("deleteGames", birth(), games.map(({ id }) => id));
  };
  onPress("delete-game", () => remove([gameOf(now())]));
  onPress("delete-all", singly(() => {
    const question = `Really delete ${counted(storedGames().length, "game")}?`;
    if (byId("delete-all").textContent === question) remove(storedGames());
    else setText(byId("delete-all"), question);
  }));
  onPress("close-exchange", () => dialog.close());
  dialog.addEventListener("close", () => dialog.open || loading.abort());

  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    load((signal) => readFiles(files, signal), true);
  });
  return fill;
}
