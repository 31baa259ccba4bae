import assert from "node:assert/strict";
import { test } from "node:test";
import { freshReasons } from "../../src/web/pages/model/reasons.js";

test("no sentence is said twice down a table", () => {
  const row = (text) => ({ san: "a6", uci: "a7a6", line: ["a6", "Qxf7+", "Kd7", "Nf3"], pv: ["", "", "", ""], reason: { text } });
  const texts = [
    "Loses a pawn: 4. Qxf7+. 3... g6 prevents it. It also misses 3... Nd4, which wins a rook.",
    "Loses a knight: 4. Qxf7+ Kd7 5. Qxg8. 3... g6 prevents it.",
    "Misses 3... Nd4, which wins a rook.",
    "Loses a pawn: 4. Qxf7+. The move ignores White's threat of Qxf7+.",
  ];
  assert.deepEqual(freshReasons(texts.map(row), 5), [texts[0], "Loses a knight: 4. Qxf7+ Kd7 5. Qxg8.", "4. Qxf7+ Kd7 5. Nf3", "4. Qxf7+ Kd7 5. Nf3"]);
});
