//! What a session remembers between commands: the engine and the position to search.

use std::time::Duration;

use shakmaty::{CastlingMode, Move, Position};

use super::session::{Output, Style};
use crate::uci::cures;
use crate::uci::go::Go;
use crate::{Clock, Control, DEFAULT_RATING, Engine, Game, Limits, Outcome};

pub struct State {
    pub engine: Engine,
    /// Applies to the positions set from now on. Until the user has chosen, each FEN decides.
    pub castling_mode: Option<CastlingMode>,
    pub debug: bool,
    pub show_odds: bool,
    /// The rating to play at once strength is limited.
    pub rating: u32,
    /// `None` after a bad position, so that no other is searched in its place.
    game: Option<Game>,
}

impl State {
    pub fn new() -> Self {
        let mut engine = Engine::new();
        // Clearing touches the hash table's pages, which keeps their faults off the first move's clock.
        engine.clear();
        Self {
            engine,
            castling_mode: None,
            debug: false,
            show_odds: false,
            rating: DEFAULT_RATING,
            game: Some(Game::default()),
        }
    }

    pub fn new_game(&mut self, emit: &dyn Fn(Output)) {
        self.engine.clear();
        self.set_position(None, "", emit);
    }

    /// Sets the start position, or `fen`, followed by `moves` in UCI notation.
    pub fn set_position(&mut self, fen: Option<&str>, moves: &str, emit: &dyn Fn(Output)) {
        let play_out = || -> Result<Game, String> {
            let start = fen.map_or_else(|| Game::default().fen(), str::to_owned);
            let (mut game, warnings) = Game::from_fen_in(&start, self.castling_mode)
                .map_err(|error| format!("{error}{}", cures::for_position(&format!("fen {start}"))))?;
            warnings.iter().for_each(|warning| emit(Output::Warning(warning.to_string())));
            for (ply, word) in (1..).zip(moves.split_whitespace()) {
                let played = game.parse_uci_move(word);
                let cure = || cures::for_move(&game, word);
                let played =
                    played.map_err(|error| format!("{error} at ply {ply}, in {}{}", game.fen(), cure()))?;
                game.try_play(played).map_err(|error| error.to_string())?;
            }
            Ok(game)
        };
        match play_out() {
            Ok(game) => self.game = Some(game),
            Err(cause) => self.refuse_position(cause, emit),
        }
    }

    pub fn refuse_position(&mut self, cause: String, emit: &dyn Fn(Output)) {
        self.game = None;
        emit(Output::Error(cause));
    }

    /// The game, or else an error to the user.
    pub fn game(&self, emit: &dyn Fn(Output)) -> Option<Game> {
        if self.game.is_none() {
            emit(Output::Error("no position is set, because the last one was refused".into()));
        }
        self.game.clone()
    }

    /// `waited` is how long the clock has run already.
    pub fn search(
        &mut self,
        go: &Go,
        waited: Duration,
        control: &Control,
        emit: &dyn Fn(Output),
    ) -> Option<Outcome> {
        let Some(game) = self.game(emit) else {
            if go.limits.infinite || go.limits.ponder {
                control.wait(!go.limits.infinite);
            }
            return None;
        };
        let mut limits = time_limits(go, &game, self.engine.options.budget);
        if let Some(clock) = &mut limits.clock {
            clock.remaining = clock.remaining.saturating_sub(waited);
        }
        limits.moves = search_moves(&go.search_moves, &game, emit);
        if self.debug {
            emit(Output::Debug(format!("searching {}", game.fen())));
        }

        emit(Output::Began(Style {
            castling_mode: game.castling_mode(),
            lines: self.engine.options.multi_pv,
            show_odds: self.show_odds,
        }));
        let outcome = self.engine.search(&game, &limits, control, |event| emit(Output::Search(event)));
        if self.debug {
            let cause = if control.is_stopped() { "was stopped" } else { "reached its limit" };
            emit(Output::Debug(format!("the search {cause} after {} nodes", outcome.nodes)));
        }
        Some(outcome)
    }
}

fn time_limits(go: &Go, game: &Game, budget: Duration) -> Limits {
    let clock_of = |side| {
        go.remaining[side].map(|remaining| Clock {
            remaining,
            increment: go.increment[side],
            moves_to_go: go.moves_to_go,
        })
    };
    let (side, mut limits) = (game.position().turn(), go.limits.clone());
    let mut bare = Limits::default();
    bare.ponder = limits.ponder;
    match (clock_of(side), clock_of(!side)) {
        // The opponent's clock is the only hint of the game's pace.
        (None, Some(theirs)) if limits == bare => limits = limits.clock(theirs).time(budget),
        (clock, _) => limits.clock = clock,
    }
    limits
}

fn search_moves(words: &[String], game: &Game, emit: &dyn Fn(Output)) -> Vec<Move> {
    let (mut moves, mut faults) = (Vec::new(), Vec::new());
    // python-chess sends the null move for an empty list.
    for word in words.iter().filter(|&word| word != "0000") {
        match game.parse_uci_move(word) {
            Ok(legal) if moves.contains(&legal) => {}
            Ok(legal) => moves.push(legal),
            Err(fault) => faults.push((fault, word)),
        }
    }
    if let Some((first, word)) = faults.first() {
        let more = if faults.len() > 1 { format!(" and {} more", faults.len() - 1) } else { String::new() };
        let rest = if moves.is_empty() { ", so every move is searched" } else { "" };
        let cure = cures::for_move(game, word);
        emit(Output::Warning(format!("searchmoves: ignored the {first}{more}{rest}{cure}")));
    }
    moves
}

#[cfg(test)]
mod tests {
    use shakmaty::ByColor;

    use super::*;

    #[test]
    fn the_opponents_clock_counts_only_when_nothing_else_limits_the_search() {
        let (second, minute) = (Duration::from_secs(1), Duration::from_secs(60));
        let limits = |white, depth| {
            let limits = Limits::new(depth, None, None);
            let go = Go { limits, remaining: ByColor { white, black: Some(minute) }, ..Go::default() };
            let limits = time_limits(&go, &Game::default(), second);
            (limits.clock.map(|clock| clock.remaining), limits.move_time)
        };
        assert_eq!(limits(Some(2 * minute), None), (Some(2 * minute), None));
        assert_eq!(limits(None, None), (Some(minute), Some(second)));
        assert_eq!(limits(None, Some(9)), (None, None));
    }
}
