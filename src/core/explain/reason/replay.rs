//! For tests: replays a reason's claim from its JSON, with shakmaty alone and none of the code that made it.

use serde_json::Value;
use shakmaty::attacks::{aligned, between};
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Move, Position, Role, Square};

fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap())
}

fn pawns(role: &str) -> i32 {
    match role {
        "pawn" => 1,
        "knight" | "bishop" => 3,
        "rook" => 5,
        "queen" => 9,
        _ => 99,
    }
}

fn name(role: Role) -> String {
    format!("{role:?}").to_lowercase()
}

/// Each move of a line with the position after it. An illegal move fails.
fn replay(start: &Chess, line: &Value) -> Vec<(Move, Chess)> {
    let mut position = start.clone();
    let step = |uci: &str| {
        let played = uci.parse::<UciMove>().unwrap().to_move(&position).unwrap();
        position = position.clone().play(played).unwrap();
        (played, position.clone())
    };
    words(line).map(step).collect()
}

pub fn check(start: &Chess, played: Move, reason: &Value) {
    let (kind, text) = (reason["kind"].as_str().unwrap(), reason["text"].as_str().unwrap());
    let after = start.clone().play(played).unwrap();
    let own = [vec![(played, after.clone())], replay(&after, &reason["refutation"])].concat();
    let better = replay(start, &reason["better"]);
    let is_missed = kind.starts_with("misses");
    let (line, winner) = if is_missed { (&better, start.turn()) } else { (&own, !start.turn()) };
    let fen = shakmaty::fen::Fen::from_position(start, shakmaty::EnPassantMode::Legal);
    let claim = |holds: bool| assert!(holds, "{fen} {played} {reason}");
    let lead = text.split(" It also ").next().unwrap();
    let end = &line.last().unwrap().1;

    let sans = |line: &[(Move, Chess)]| -> Vec<String> {
        let before = [start].into_iter().chain(line.iter().map(|step| &step.1));
        before
            .zip(line)
            .map(|(before, step)| SanPlus::from_move(before.clone(), step.0).to_string())
            .collect()
    };
    let known = [sans(&own), sans(&better)].concat();
    for pair in text.split(' ').collect::<Vec<_>>().windows(2) {
        let is_number = pair[0].ends_with('.') && pair[0].trim_end_matches('.').parse::<u32>().is_ok();
        let is_word = pair[1].chars().all(char::is_alphabetic);
        claim(
            !is_number
                || is_word
                || known.iter().any(|san| san == pair[1].trim_end_matches(['.', ',', ':', ';'])),
        );
    }
    match kind.split_once('_').map(|(_, fact)| fact) {
        Some("mate") => {
            let moves = reason["mate"].as_u64().unwrap() as usize;
            claim(text.contains(&format!("mate in {moves}")));
            // A long mate's line may break off, and is then not quoted.
            claim(!lead.contains(&format!("mate in {moves}:")) || end.is_checkmate());
            claim(!end.is_checkmate() || (end.turn() != winner && line.len().div_ceil(2) == moves));
        }
        Some("material") => {
            let sum = |side: &str| words(&reason["material"][side]).map(pawns).sum::<i32>();
            let from = reason["material"]["from"].as_u64().unwrap() as usize;
            // What is told after the material may need more of the line.
            let gains = (1..=line.len()).map(|end| gain(start, &line[..end], start.turn()));
            let gains: Vec<_> = gains.map(|won| won - gain(start, &line[..from], start.turn())).collect();
            let stated = sum("won") - sum("lost");
            let won = if lead != text && gains.contains(&stated) { stated } else { gains[gains.len() - 1] };
            claim(won == sum("won") - sum("lost") && won != 0 && (won > 0) == is_missed);
            let named = words(&reason["material"]["won"]).chain(words(&reason["material"]["lost"]));
            named.for_each(|role| claim(text.contains(role) || text.contains("the exchange")));
        }
        Some("promotion") => {
            claim(line.iter().any(|(step, after)| step.is_promotion() && after.turn() != winner));
            claim(gain(start, line, winner) > 0);
        }
        Some("draw") => claim(match reason["draw"].as_str().unwrap() {
            "stalemate" => end.is_stalemate(),
            "insufficient_material" => end.is_insufficient_material(),
            "fifty_moves" => end.halfmoves() >= 100,
            // The earlier occurrences may lie in the game.
            "repetition" => end.halfmoves() >= 8,
            _ => {
                let all: Vec<_> = [start].into_iter().chain(line.iter().map(|step| &step.1)).collect();
                let first = all[..line.len()].iter().rposition(|earlier| *earlier == end).unwrap();
                all[first..].iter().all(|position| position.turn() == winner || position.is_check())
            }
        }),
        _ => claim(["mate", "material", "draw", "motif"].iter().all(|fact| reason[fact].is_null())),
    }
    claim(
        !text.contains(" Even ")
            || text.contains("is mated")
            || better.iter().any(|step| step.0.is_capture()),
    );
    if let Some(threat) = reason["threat"]["uci"].as_str() {
        let passed = start.clone().swap_turn().unwrap();
        claim(
            threat.parse::<UciMove>().unwrap().to_move(&passed).is_ok() && reason["refutation"][0] == threat,
        );
    }
    if let Some(ply) = reason["motif"]["ply"].as_u64() {
        claim(shows_motif(&line[ply as usize + usize::from(!is_missed)..], winner, &reason["motif"]));
    }
}

fn gain(start: &Chess, line: &[(Move, Chess)], side: Color) -> i32 {
    let worth = |role: Option<Role>| role.map_or(0, |role| pawns(&name(role)));
    let own = |played: &Move| worth(played.capture()) + (worth(played.promotion()) - 1).max(0);
    let signs = if start.turn() == side { [1, -1] } else { [-1, 1] };
    line.iter().zip(signs.into_iter().cycle()).map(|((played, _), sign)| sign * own(played)).sum()
}

/// `line` starts with the move that makes the motif.
fn shows_motif(line: &[(Move, Chess)], winner: Color, motif: &Value) -> bool {
    let squares: Vec<Square> = words(&motif["squares"]).map(|square| square.parse().unwrap()).collect();
    let (played, position) = &line[0];
    let (board, first) = (position.board(), squares[0]);
    let worth = |square| pawns(&name(board.role_at(square).unwrap()));
    let hits =
        |from, square| board.attacks_from(from).contains(square) && board.color_at(square) == Some(!winner);
    let is_taken = |square| line.iter().step_by(2).any(|(step, _)| step.is_capture() && step.to() == square);
    let sliders = || (board.sliders() & board.by_color(winner)).into_iter();
    let shields = |slider, rear| {
        hits(slider, first)
            && aligned(slider, first, rear)
            && between(slider, rear) & board.occupied() == first.into()
    };
    position.turn() != winner
        && match motif["name"].as_str().unwrap() {
            "hanging" => is_taken(first) && position.legal_moves().iter().all(|reply| reply.to() != first),
            "fork" => {
                squares.len() > 1
                    && squares.iter().all(|&square| hits(played.to(), square))
                    && squares.iter().any(|&square| is_taken(square))
            }
            "pin" => sliders().any(|slider| shields(slider, squares[1])) && worth(squares[1]) > worth(first),
            "skewer" => {
                shields(played.to(), squares[1]) && worth(squares[1]) < worth(first) && is_taken(squares[1])
            }
            "discovered_attack" => sliders()
                .any(|slider| hits(slider, first) && between(slider, first).contains(played.from().unwrap())),
            "trapped" => {
                let flights =
                    position.legal_moves().into_iter().filter(|flight| flight.from() == Some(first));
                let mut after = flights.map(|flight| (flight.to(), position.clone().play(flight).unwrap()));
                hits(played.to(), first)
                    && after.all(|(to, after)| after.capture_moves().iter().any(|capture| capture.to() == to))
            }
            "removed_defender" | "overloaded_defender" => {
                let is_gone = played.to() == first || line[1].0.from() == Some(first);
                is_gone && line[2].0.to() == squares[1] && is_taken(squares[1])
            }
            "back_rank" => first.rank() == (!winner).backrank(),
            "mate_threat" => {
                let passed = position.clone().swap_turn().unwrap();
                passed
                    .legal_moves()
                    .iter()
                    .any(|&mate| mate.to() == first && passed.clone().play(mate).unwrap().is_checkmate())
            }
            "in_between" => {
                (played.is_capture() || position.is_check()) && played.to() != first && is_taken(first)
            }
            "miscount" => played.is_capture() && played.to() == first,
            _ => false,
        }
}
