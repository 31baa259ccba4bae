//! Pieces, material and standings in a player's words.

use shakmaty::{Board, Role, Square};

use super::haul::Haul;

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

/// "the knight on e4", or "the king".
pub fn piece_on(board: &Board, square: Square) -> Option<String> {
    board.role_at(square).map(|role| match role {
        Role::King => "the king".into(),
        _ => format!("the {} on {square}", role_name(role)),
    })
}

/// "a, b and c".
pub fn listed(items: impl Iterator<Item = String>) -> String {
    match &items.collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

fn pieces(roles: &[Role]) -> String {
    listed(roles.chunk_by(Role::eq).map(|same| match (same[0], same.len()) {
        (Role::Queen, 1) => "the queen".into(),
        (role, 1) => format!("a {}", role_name(role)),
        (role, count) => {
            let word = ["two", "three", "four"].get(count - 2).map_or(count.to_string(), |&word| word.into());
            format!("{word} {}s", role_name(role))
        }
    }))
}

/// "a knight", "the queen for a rook" or "the exchange".
pub fn material(Haul { taken, given, .. }: &Haul) -> String {
    match (&taken[..], &given[..]) {
        (_, []) => pieces(taken),
        ([Role::Rook], [Role::Knight | Role::Bishop]) => "the exchange".into(),
        _ => format!("{} for {}", pieces(taken), pieces(given)),
    }
}

/// How a side stands with so many centipawns.
pub fn standing(centipawns: i32) -> &'static str {
    let (ahead, behind) = match centipawns.abs() {
        300.. => ("winning", "losing"),
        130.. => ("clearly better", "clearly worse"),
        60.. => ("slightly better", "slightly worse"),
        _ => ("equal", "equal"),
    };
    if centipawns > 0 { ahead } else { behind }
}

/// "turns an equal position into a losing one", if the standing changes.
pub fn turn(before: i32, after: i32) -> Option<String> {
    let [before, after] = [before, after].map(|centipawns| match standing(centipawns) {
        "equal" => "an equal".into(),
        other => format!("a {other}"),
    });
    (before != after).then(|| format!("turns {before} position into {after} one"))
}

/// A phrase as the start of a sentence.
pub fn capitalised(phrase: &str) -> String {
    let (first, rest) = phrase.split_at(1);
    first.to_uppercase() + rest
}
