// The state of a page. `Game`, `View`, `Review` and `Settings` are also what the browser stores.

interface Move extends Step {
  parent: number;
  children: number[];
  /** Comments, glyphs and signs, as PGN writes them. */
  before?: string[];
  after?: string[];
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
  /** The result that it was loaded with, or "*". */
  result?: string;
  /** Names the games that were loaded together. */
  batch?: string;
  /** The side that the user moves in play. */
  human: Side;
  /** Who made each side's moves, once it has been played against Candor. */
  players?: Record<Side, string>;
  level?: Level;
  nodes: Record<number, Move>;
  /** The last move of the main line. */
  end: number;
  /** Where play against Candor has got to, in a game that has a result. */
  tip?: number;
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
type Level = { level: string; budget: number };
type Settings = Level & { think: number };
type View = { mode: Mode; at: number; facing: Side; note: string | null };
type Place = { game?: string; mode?: Mode; move?: number; learn?: Side };
type Where = "start" | "back" | "forward" | "end" | "above" | "below";
/** A move of some game that went wrong. */
type Spot = { game: string; move: number; side: Side; name: string; mark: Mark; lost: number };
/** Its `faults` are of one side in one game, or in a drill of several games. */
type Lesson = { side: Side; faults: Pick<Spot, "game" | "move" | "side">[]; attempt: string | null; revealed: boolean };
type Outcome = "asked" | "checking" | "same" | "wrong" | "best" | "good" | "later" | "shown";
/** `ply` is set for an earlier position of the game. */
type Preview = { scene: Scene; text: string; ply?: number };
type Failure = { message: string; unreachable?: boolean };
type Position = Pick<GameState, "fen" | "check" | "legal" | "ending">;
/** A button's text, and the action that it takes. */
type Offer = [string, "undo" | "redo" | "swapSides" | "resume" | "retry"] | [string, "visit", Place] | [string, "mode", Mode];
type Notice = { text: string; offer?: Offer };
/** The games that a step puts back. One that it takes away has no `game`. */
type Undo = { name: string; games: { id: string; game?: Game; review?: Review }[]; shown: Game; view: Partial<View> };

/** Moves, best first, and the depth at which none beat the first: 0 if they were not compared. */
type Table = { depth: number; rows: Row[] };
/** Something known of a position. Its stamp changes with it, and it is `whole` if it has every legal move. */
type Source = { name: string; stamp: string; table: Table; whole?: boolean };
type Result = Table & { whole?: boolean; stamps: Record<string, string>; merges: number };
/** The leading moves and the played one. `mark` and `praise` are as the review gave them, even once it is `refined`. */
type Judged = Table & { mark: Mark; praise?: Reason; refined?: boolean };
type Packed = Pick<Judgement, "table" | "tree">;
type Review = Pick<GameReview, "sides" | "complete" | "error" | "coaching"> & {
  openings?: Record<number, Opening | undefined>;
  puzzles?: Record<number, string | undefined>;
  made: string;
  end: number;
  moves: Record<number, Judged | undefined>;
  packed: Record<number, Packed | undefined>;
  annotations?: Annotations;
};
/** What a review makes of each move in PGN: its notes, the variations that it adds, and those of an earlier review that it removes. */
type Annotations = Record<number, { after?: string[]; added: string[][]; removed: string[] } | undefined>;
/** A move in the position after `base`. A lesson may have `accepted` it whatever it loses. */
type Verdict = { base: number; row: Row; best: Row; mark: Mark; accepted?: boolean };
/** A tree's search, of the position after `base`, in which `move` was made. */
type Subject = { kind: "choice" | "coming" | "review" | "analysis"; base: number; move?: number; key: string };

interface Search {
  analysis?: Analysis;
  replayed?: boolean;
  /** The milliseconds that it has had. */
  budget?: number;
  table?: Table;
  /** What was asked of a search of one move. */
  about?: { uci: string; depth: number };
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
  showsThreat: boolean;
  /** The move of the table that is being looked at. */
  pick: string | null;
  preview: Preview | null;
  lesson: Lesson | null;
  positions: Record<string, Position>;
  openings: Record<string, Opening | null>;
  searches: Record<string, Search>;
  results: Record<string, Result>;
  /** The games that wait for a review, and how far the first has got. */
  queue: string[];
  progress: number;
  failures: Record<string, Failure>;
  past: Undo[];
  future: Undo[];
  /** The side chosen for the next game. */
  nextSide: Side | null;
  notice: Notice | null;
  /** Whether another tab made the last change, and so is the one to answer it. */
  elsewhere: boolean;
  /** The games that the browser has no room for. */
  unsaved: string[];
}

/** The position after a move. */
type After = { game: Game; id: number };
type Want = { key: string } & (
  | { kind: "table"; packed: string; played: string }
  | { kind: "tree"; packed: string }
  | ({ kind: "position" } & After)
  | ({ kind: "opening" } & After)
  | ({ kind: "threat" } & After)
  | ({ kind: "reply"; strength: Strength } & After)
  | ({ kind: "replay"; strength: Strength } & After)
  | ({ kind: "analysis"; budget: number } & After)
  | ({ kind: "probe"; uci: string; depth: number; budget: number } & After)
  | ({ kind: "merge"; result?: Result; sources: Source[] } & After)
  | ({ kind: "review" } & After)
  | { kind: "treeCode" }
  | { kind: "server" }
);

interface Answers {
  table: Row[];
  tree: Analysis;
  position: Position;
  opening: Opening | null;
  threat: Row[];
  reply: { step: Step; search: string; notes: string[]; analysis: Analysis; position: Position };
  replay: Analysis;
  analysis: { analysis: Analysis; done: boolean };
  review: { progress: number } | { review: GameReview; annotations?: Annotations; made: string };
  probe: Row[];
  merge: { table: Table; sources: Source[] };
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
