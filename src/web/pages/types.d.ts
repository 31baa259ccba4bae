// The JSON that the binary hands to the pages. docs/explain.md describes it.

type Side = "white" | "black";
type Score = { cp: number } | { mate: number };

interface Step {
  san: string;
  uci: string;
}

interface Reply extends Step {
  bound: "exact" | "lower" | "upper" | "unsearched";
  score: Score | null;
  line?: string[];
  pv?: string[];
}

interface Candidate extends Reply {
  score: Score;
  depth: number;
  behind: number | null;
  odds: { win: number; draw: number; loss: number };
  ending: string | null;
  legal_replies: number;
  replies: Reply[];
}

interface Depth {
  depth: number;
  nodes: number;
  time_ms: number;
  confidence: number;
  moves: Candidate[];
}

interface Analysis {
  fen: string;
  turn: Side;
  ending: string | null;
  depths: Depth[];
}

interface ReviewedMove extends Step {
  /** White's score once the move is made. */
  score: Score;
  /** White's winning chances once the move is made, from 0 to 100. */
  chances: number;
  lost: number;
  mark: "?!" | "?" | "??" | null;
  best: Step;
  comment: string;
  tree: string;
}

interface NullMove extends Step, Partial<Record<"score" | "chances" | "mark" | "best", undefined>> {
  comment: string;
  tree: null;
}

interface ReviewedGame {
  number: number;
  tags: Record<string, string>;
  error: string | null;
  fen: string;
  accuracy: Record<Side, number | null>;
  moves: (ReviewedMove | NullMove)[];
}

interface LegalMove extends Step {
  from: string;
  /** The squares that choose this move: castling has the king's target and the rook's square. */
  to: string[];
  promotion: string | null;
}

interface GameState {
  start: string;
  fen: string;
  turn: Side;
  check: boolean;
  moves: Step[];
  legal: LegalMove[];
  ending: string | null;
  pgn: string;
  warnings: string[];
}

interface SearchAnswer {
  move: string | null;
  notes: string[];
  analysis: Analysis | null;
}

/** What a board draws. */
interface Scene {
  pieces: Map<string, string>;
  marked?: string[];
  checked?: Side;
  arrows?: { uci: string; best: boolean }[];
}
