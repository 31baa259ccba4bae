// The state of a page. `Game`, `View`, `Review` and `Settings` are also what the browser stores.

interface Move extends Step {
  parent: number;
  children: number[];
  /** Comments, glyphs and signs, as PGN writes them. */
  before?: string[];
  after?: string[];
  /** The result of a loaded game that ended here, or "*". */
  result?: string;
  /** If Candor chose the move: the name of that search, its strength and its notes. */
  search?: string;
  strength?: Strength;
  notes?: string[];
}

interface Birth {
  id: string;
  created: number;
}

interface Game extends Birth {
  fen: string;
  chess960?: boolean;
  /** Empty unless the game was loaded with tags. */
  tags: Tag[];
  outro: string[];
  human: Side;
  /** Whether it has been played against Candor. */
  opposed: boolean;
  nodes: Record<number, Move>;
  /** The last move of the main line. */
  end: number;
  nextId: number;
}

/** A move in reading order, with the lines that could replace it. */
interface Written {
  id: number;
  ply: number;
  repeated?: boolean;
  variations: Written[][];
}

type Mode = "play" | "analyse" | "review";
type Strength = { budget: number; level?: string; rating?: number };
type Settings = { level: string; budget: number; think: number };
type View = { mode: Mode; at: number; facing: Side; note: string | null };
type Place = { game?: string; mode?: Mode; move?: number; learn?: Side };
type Lesson = { side: Side; attempt: string | null; revealed: boolean };
type Preview = { scene: Scene; text: string };
type Failure = { message: string; unreachable?: boolean };
type Position = Pick<GameState, "fen" | "check" | "legal" | "ending">;
type Review = Pick<GameReview, "start" | "sides" | "complete" | "error"> &
  { end: number; moves: Record<number, Judgement | undefined>; annotations?: Annotations };
/** What a review makes of each move in PGN: its notes, the variations that it adds, and those of an earlier review that it removes. */
type Annotations = Record<number, { after?: string[]; added: string[][]; removed: string[] } | undefined>;
/** A move in the position after `base`. The board shows it as `made`, or else as an arrow. */
type Verdict = { base: number; row: Row; best: Row; made: boolean };

interface Search {
  analysis?: Analysis;
  rows?: Row[];
  traced?: boolean;
  replayed?: boolean;
  /** The time that it was given, once it has had it. */
  budget?: number;
}

/** A game in the first stored format, which lacks the moves' names until the server gives them. */
interface Legacy {
  birth: Birth;
  position: { fen: string; moves: string[] };
  facing: Side;
  human: Side;
  notes: { notes: string[]; cursor: number };
  settings: Settings;
}

interface State {
  page: "serve" | "review" | "explain";
  games: Record<string, Game>;
  current: string;
  views: Record<string, View>;
  reviews: Record<string, Review>;
  settings: Settings;
  hasTree: boolean;
  treeOpen: boolean;
  treeOnBoard: boolean;
  /** The move of the table that is being looked at. */
  pick: string | null;
  preview: Preview | null;
  lesson: Lesson | null;
  positions: Record<string, Position>;
  searches: Record<string, Search>;
  /** The games that wait for a review, and how far the first has got. */
  queue: string[];
  progress: number;
  failures: Record<string, Failure>;
  /** An undo holds for as long as its game is still `after`. */
  notice: { text: string; undo?: { game: Game; view: View; review?: Review; after?: Game } } | null;
  /** Whether another tab made the last change, and so is the one to answer it. */
  elsewhere: boolean;
  unsaved: boolean;
  legacy: Legacy | null;
}

/** The position after a move. */
type After = { game: Game; id: number };
type Want = { key: string } & (
  | { kind: "table"; packed: string }
  | { kind: "tree"; packed: string }
  | ({ kind: "position" } & After)
  | ({ kind: "reply"; strength: Strength; trace: boolean } & After)
  | ({ kind: "replay"; strength: Strength } & After)
  | ({ kind: "analysis"; budget: number; trace: boolean } & After)
  | ({ kind: "review" } & After)
  | { kind: "legacy"; legacy: Legacy }
  | { kind: "treeCode" }
  | { kind: "server" }
);

interface Answers {
  table: Row[];
  tree: Analysis;
  position: Position;
  reply: { step: Step; search: string; notes: string[]; analysis: Analysis | null; position: Position };
  replay: Analysis;
  analysis: { analysis: Analysis; done: boolean };
  review: { progress: number } | { review: GameReview; annotations?: Annotations };
  legacy: GameState | { refusal: string };
  treeCode: null;
  server: null;
}

type Jobs = { [K in Want["kind"]]: (want: Want & { kind: K }, signal: AbortSignal) => AsyncGenerator<Answers[K]> };
type Actions = typeof import("./state.js").ACTIONS;
type ActionName = keyof Actions;
type Payload<N extends ActionName> = Actions[N] extends (state: State, ...payload: infer P) => State ? P : never;
type Act = <N extends ActionName>(name: N, ...payload: Payload<N>) => void;
/** Sets up a piece of the page, and returns the function that draws it. */
type Part = (act: Act, now: () => State) => (state: State) => void;

type Arrow = { uci: string; kind: string };
type Hint = { text: string; grade: string };

/** What a board draws. */
interface Scene {
  pieces: Map<string, string>;
  marked?: string[];
  checked?: Side;
  arrows?: Arrow[];
}
