// The JSON that the binary hands to the pages. docs/explain-a-move.md and docs/call-the-server.md describe it.

type Side = "white" | "black";
type Mark = "!" | "?!" | "?" | "??" | null;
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
  reason?: Reason;
}

interface Depth {
  depth: number;
  nodes: number;
  time_ms: number;
  confidence: number;
  moves: Candidate[];
  /** Where a saved page leaves moves out: the places of those that it keeps, and then the number of all. */
  ranks?: number[];
}

interface Analysis {
  fen: string;
  turn: Side;
  ending: string | null;
  depths: Depth[];
}

type Opening = { eco: string; name: string };

interface Reason {
  text: string;
  kind: string;
  /** In UCI, from the position after the move. */
  refutation: string[];
  /** The part that does not give the best move away. */
  loses?: { text: string; refutation: string[] };
}

/** A move of a table. Its score is the mover's. */
interface Row extends Step {
  score: Score;
  bound?: Reply["bound"];
  depth?: number;
  line?: string[];
  pv?: string[];
  reason?: Reason;
}

/** A review of one move. Scores are White's, once the move is made. */
interface Judgement extends Step {
  score: Score;
  mark: Mark;
  reason: Reason;
  best: Row;
  refutation: { line: string[]; pv: string[] };
  table: string | null;
  tree: string | null;
  /** The table, where the page has unpacked it. */
  rows?: Row[];
}

/** A move with what its annotator wrote. */
interface Noted extends Step {
  before?: string;
  comment: string;
  glyphs: number[];
  variations: Noted[][];
  opening?: Opening;
  puzzle?: string;
}

type Tally = Record<"moves" | "only_moves" | "inaccuracies" | "mistakes" | "blunders", number> & { accuracy: number | null };
type Tallies = Tally & { phases: Record<"opening" | "middlegame" | "ending", Tally> };

interface GameReview {
  number: number;
  tags: Record<string, string>;
  error: string | null;
  complete: boolean;
  fen: string;
  comment: string;
  sides: Record<Side, Tallies>;
  moves: (Noted & Partial<Judgement>)[];
  coaching?: Record<Side, Coaching> | null;
}

/** Some of a player's moves, and the positions among them that went wrong. */
type Group<P> = { name: string; games: number; moves: number; accuracy: number | null; positions: P[] };
type Topic = "phases" | "openings" | "clock" | "kinds" | "themes" | "slips";
type Coaching = Record<Topic, Group<number>[]> & { positions: { index: number; name: string; mark: Mark; lost: number }[] };

interface Summary {
  players: (Tallies & { name: string; games: number })[];
  coaching: { name: string } | null;
}

type Tag = [string, string];

/** A game as `/api/v1/games` reads it. */
interface GameText {
  fen: string;
  chess960?: boolean;
  tags: Tag[];
  moves: Omit<Move, "children">[];
  plies: number;
  result?: string;
  outro: string[];
}

interface LegalMove extends Step {
  from: string;
  /** The squares that choose this move: castling has the king's target and the rook's square. */
  to: string[];
  promotion: string | null;
}

interface GameState {
  start: string;
  chess960: boolean;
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
  analysis: Analysis;
}
