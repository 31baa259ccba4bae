export interface Engine {
  /** Takes one or more lines of UCI. `stop` and `isready` act even during a search. */
  send(commands: string): void;
  /** Ends the input: searches with a limit finish, and the others stop. */
  end(): Promise<void>;
  /** Settles once all has been answered, after `end` or `quit`. */
  closed: Promise<void>;
}

/** Starts an engine, which gives `onLine` each line that it says. */
export function start(onLine: (line: string) => void): Promise<Engine>;
