// The address holds the game and the move, so a reload, a bookmark and Back all lead to the same place.

import { viewOf } from "../model/shown.js";

/** Browsers refuse more than 100 changes of address in ten seconds, which a held key would pass. */
const CHANGES_A_SECOND = 9;

/** @returns {Place} */
export function placeInAddress() {
  const { game, mode, move, learn } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return {
    game,
    mode: mode === "play" || mode === "analyse" || mode === "review" ? mode : undefined,
    move: /^\d+$/.test(move ?? "") ? Number(move) : undefined,
    learn: learn === "white" || learn === "black" ? learn : undefined,
  };
}

/** @type {Part} */
export function addressPart(act, now) {
  let [shown, recent, isLate] = ["", 0, false];
  addEventListener("hashchange", () => {
    shown = "";
    act("visit", placeInAddress());
  });
  /** @param {State} state */
  const write = (state) => {
    const { mode, at } = viewOf(state);
    const fields = { game: state.current, ...(state.page === "serve" && { mode }), move: String(at), ...(state.lesson && { learn: state.lesson.side }) };
    const hash = `#${new URLSearchParams(fields)}`;
    isLate = hash !== location.hash && recent >= CHANGES_A_SECOND;
    if (isLate) return;
    const isAnother = shown !== state.current && shown in state.games;
    shown = state.current;
    if (hash === location.hash) return;
    history[isAnother ? "pushState" : "replaceState"](null, "", hash);
    recent++;
    setTimeout(() => {
      recent--;
      if (isLate) write(now());
    }, 1000);
  };
  return write;
}
