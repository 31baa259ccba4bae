//! Searches whatever a fuzzed reader accepts, and fuzzes the network reader.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Control, Engine, Limits, RootScores};
use crate::eval::file::{NetworkError, seal};
use crate::eval::network::Network;
use crate::rules::{Game, legal_moves};
use crate::search::Memory;

/// Enough for a few depths, and for many inputs a second.
pub const NODES: u64 = 300;
const MAX_GROWN_BYTES: usize = 2 << 20;

pub fn with_engine(work: impl FnOnce(&mut Engine)) {
    thread_local! {
        static ENGINE: RefCell<Engine> = RefCell::new({
            let mut engine = Engine::new();
            engine.set_hash(1).unwrap();
            engine.options.root_scores = RootScores::All;
            engine
        });
    }
    ENGINE.with_borrow_mut(work);
}

/// Panics unless the search ends with a legal move, or with none where there is none.
pub fn search(engine: &mut Engine, game: &Game) {
    let limits = Limits { nodes: Some(NODES), ..Limits::default() };
    let legal = legal_moves(game.position());
    match engine.search(game, &limits, &Control::new(), |_| {}).best_move() {
        Some(best) => assert!(legal.contains(&best)),
        None => assert!(legal.is_empty()),
    }
}

/// Chance never meets a length and a checksum, so the bytes are also repeated to fit and sealed.
pub fn network(bytes: &[u8]) {
    let Err(NetworkError::Length { needed: needed @ ..=MAX_GROWN_BYTES, .. }) = Network::from_bytes(bytes)
    else {
        return;
    };
    let Some((header, weights)) = bytes.split_at_checked(64) else { return };
    let mut grown: Vec<u8> = header.iter().chain(weights.iter().cycle()).copied().take(needed).collect();
    seal(&mut grown);
    let Ok(network) = Network::from_bytes(&grown) else { return };
    let again = Network::from_bytes(&network.to_bytes()).unwrap();
    assert!(Network { checksum: network.checksum, origin: network.origin.clone(), ..again } == network);

    let network = Arc::new(network);
    let castling = "r3k2r/1P3pp1/2n5/3pP3/1b4q1/2N2N2/5PPP/R2QK2R w KQkq d6";
    let game = Game::from_fen(castling, false).unwrap().0;
    with_engine(|engine| {
        (engine.memories, engine.network) = (vec![Memory::new(network.clone())], network);
        engine.clear();
        engine.describe(&game);
        search(engine, &game);
    });
}
