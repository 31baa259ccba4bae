use std::sync::Arc;

use shakmaty::{CastlingMode, Chess, Color, PositionError, Role, Square, attacks};

use super::file::{NetworkError, seal};
use super::head::{MAX_HEAD_WEIGHT, SUMS};
use super::network::{Block, FEATURE_UNIT, LANES, Network, OUTPUT_UNIT, SCORE_SCALE};
use super::samples::random_network;
use super::{Evaluator, Kernel, embedded_network, fade};
use crate::board::samples::random_game;
use crate::board::tests::board;
use crate::board::{Board, MoveKind};

/// The numbers of the relations that `viewer` sees, by the words of `board/relations.rs` and `file.rs`.
fn plain_relations(board: &Board, viewer: Color) -> Vec<usize> {
    let board = board.to_setup().board;
    let king = |side| board.king_of(side).unwrap();
    let flip = viewer.fold_wb(0, 56) | if king(viewer) as u8 % 8 < 4 { 0 } else { 7 };
    let mut numbers = Vec::new();
    for (side, square) in Color::ALL.into_iter().flat_map(|side| Square::ALL.map(|square| (side, square))) {
        let rank = |square: Square| side.relative_rank(square.rank());
        let files_apart = |one: Square, other: Square| one.file().distance(other.file());
        let pawns = |side| board.by_piece(Role::Pawn.of(side)).into_iter();
        let is_passed = |pawn| !pawns(!side).any(|it| files_apart(it, pawn) <= 1 && rank(it) > rank(pawn));
        let piece = board.piece_at(square);
        let is_target = |role| match piece {
            Some(_) => square != king(side),
            None => role != Role::King && square.distance(king(!side)) == 1,
        };
        let attacked_by = |role: Role| {
            let reaches = |from| attacks::attacks(from, role.of(side), board.occupied()).contains(square);
            is_target(role) && board.by_piece(role.of(side)).into_iter().any(reaches)
        };
        let is_on_path = piece.is_some()
            && pawns(side).any(|it| it.file() == square.file() && rank(it) <= rank(square) && is_passed(it));
        let is_intruder = [Role::Knight, Role::Bishop].iter().any(|role| piece == Some(role.of(!side)))
            && (rank(square) as u8) < 5;
        let is_unguardable = (piece == Some(Role::Pawn.of(side)) || is_intruder)
            && !pawns(side).any(|it| files_apart(it, square) == 1 && rank(it) <= rank(square));
        let kinds = Role::ALL.map(attacked_by).into_iter().chain([is_on_path, is_unguardable]);
        let target = piece.map_or(0, |it| it.role as usize % 6 * 2 + usize::from(it.color == side));
        for (kind, _) in kinds.enumerate().filter(|&(_, holds)| holds) {
            numbers.push(
                1536 * kind + 128 * target + 64 * usize::from(side != viewer) + (square as usize ^ flip),
            );
        }
    }
    numbers
}

/// The network as `file.rs` describes it, with no accumulators and no kernels.
fn from_scratch(network: &Network, board: &Board) -> i32 {
    let weight = |layer: &[Block], index: usize| i64::from(bytemuck::cast_slice::<_, i16>(layer)[index]);
    let (width, bucket) = (network.shape.width, network.shape.output_bucket(board.piece_count()));
    let (unit, mut total, mut levels) = (i64::from(FEATURE_UNIT), 0, Vec::new());
    for (half, side) in [board.turn(), !board.turn()].into_iter().enumerate() {
        let view = network.shape.view(side, board.king(side));
        let inputs: Vec<usize> =
            board.placements().map(|(square, piece)| view.input(piece, square)).collect();
        let (relations, related) = (plain_relations(board, side), network.shape.relation_width);
        for neuron in 0..width {
            let by_piece = |input| network.piece_block((input * width + neuron) / LANES).0[neuron % LANES];
            let mut sum: i64 = inputs.iter().map(by_piece).map(i64::from).sum();
            for relation in relations.iter().filter(|_| neuron < related) {
                sum += i64::from(network.relation_weights.as_flattened()[relation * related + neuron]);
            }
            let level = (sum + weight(&network.feature_biases, neuron)).clamp(0, unit);
            levels.push(level as i32);
            total += level.pow(2) * weight(&network.output_weights, (bucket * 2 + half) * width + neuron);
        }
    }
    let output = total / unit + i64::from(network.output_biases[bucket]);
    let by_head = network.heads.get(bucket).map_or(0.0, |head| {
        let weight = |at: usize, sum: usize| {
            i32::from(network.head_weights[bucket * width / 2 + at / 4].0[sum][at % 4])
        };
        let sums: [i32; SUMS] =
            std::array::from_fn(|sum| (0..2 * width).map(|at| levels[at] * weight(at, sum)).sum());
        head.think(sums).output
    });
    (output * i64::from(SCORE_SCALE) / (unit * i64::from(OUTPUT_UNIT))) as i32
        + (by_head * SCORE_SCALE as f32) as i32
}

fn evaluate(board: &Board) -> i32 {
    let mut evaluator = Evaluator::new(embedded_network(), Kernel::fastest(), 0);
    evaluator.reset(board);
    evaluator.evaluate(board)
}

#[test]
fn every_kernel_following_moves_equals_a_fresh_sum() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut kinds = Vec::new();
    for (network, games) in [(Arc::new(random_network()), 24), (embedded_network(), 4)] {
        let mut evaluators: Vec<_> =
            Kernel::available().map(|kernel| Evaluator::new(network.clone(), kernel, 202)).collect();
        for game in (0..games).map(random_game) {
            let mut board = Board::new(&game[0].0);
            for evaluator in &mut evaluators {
                assert_eq!(evaluator.score_afresh(&board), from_scratch(&network, &board));
            }
            for (_, played) in game {
                // A detour that is taken back, and then the game's move, which is scored only at times.
                let moves = board.legal_moves();
                for (mv, is_detour) in [(moves[rng.usize(..moves.len())], true), (played, false)] {
                    let mut next = board;
                    let change = next.play(mv);
                    let expected = (rng.u8(..3) == 0).then(|| from_scratch(&network, &next));
                    for evaluator in &mut evaluators {
                        evaluator.push(&next, &change);
                        if let Some(expected) = expected {
                            assert_eq!(evaluator.network_score(&next), expected);
                        }
                        if is_detour {
                            evaluator.pop();
                        }
                    }
                }
                board.play(played);
                kinds.push(played.kind());
            }
        }
    }
    let promotion = MoveKind::CAPTURE.promoting_to(shakmaty::Role::Queen);
    assert!([MoveKind::CASTLE, MoveKind::EN_PASSANT, promotion].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn a_position_and_its_colour_flipped_twin_score_alike() {
    let endings = ["8/8/8/3k4/8/8/8/KBN5 w - - 0 1", "8/8/8/3k4/8/8/P7/KR6 b - - 0 1"].map(board);
    let games = (0..4).flat_map(random_game).map(|(position, _)| Board::new(&position));
    for board in games.chain(endings) {
        let twin: Chess = (board.to_setup().into_mirrored().position(CastlingMode::Chess960))
            .or_else(PositionError::ignore_too_much_material)
            .unwrap();
        assert_eq!(evaluate(&board), evaluate(&Board::new(&twin)));
    }
}

#[test]
fn a_bare_king_is_driven_to_the_bishops_corner() {
    let right = evaluate(&board("k7/8/2K5/8/8/8/8/1BN5 w - - 0 1"));
    let wrong = evaluate(&board("7k/8/5K2/8/8/8/8/1BN5 w - - 0 1"));
    assert!(right > wrong && wrong > 2000, "{right} and {wrong}");
}

#[test]
fn drawish_material_and_a_running_clock_shrink_the_score() {
    assert!(evaluate(&board("8/8/8/3k4/8/8/8/KNN5 w - - 0 1")).abs() < 100);
    assert!(evaluate(&board("8/8/8/3k3p/8/8/8/KB6 w - - 0 1")) < 100);
    assert!(fade(&board("8/8/8/3k4/8/8/8/KR6 w - - 80 90"), 1000) < 750);
}

#[test]
fn a_network_survives_its_file_and_damage_is_named() {
    let network = random_network();
    let bytes = network.to_bytes();
    assert!(Network { checksum: 0, ..Network::from_bytes(&bytes).unwrap() } == network);

    let with = |at: usize, value: u8| {
        let mut damaged = bytes.clone();
        damaged[at] = value;
        Network::from_bytes(&damaged).err().unwrap()
    };
    assert_eq!(with(0, b'X'), NetworkError::Foreign);
    assert_eq!(with(8, 2), NetworkError::Newer(2, 3));
    assert_eq!(with(10, 4), NetworkError::Newer(1, 4));
    assert!(matches!(with(20, 32), NetworkError::Shape(_)));
    assert!(matches!(with(20, 128), NetworkError::Shape(_)));
    assert!(matches!(with(16, 97), NetworkError::Shape(_)));
    assert!(matches!(with(16, 128), NetworkError::Length { .. }));
    assert_eq!(with(5000, !bytes[5000]), NetworkError::Checksum);
    for length in [8, 63, 64, bytes.len() - 1] {
        assert!(matches!(Network::from_bytes(&bytes[..length]), Err(NetworkError::Length { .. })));
    }

    let spoilers: [fn(&mut Network); 3] = [
        |network| network.output_weights[0].0[0] = 129,
        |network| network.head_weights[7].0[1][2] = -65,
        |network| network.heads[2].second_biases[3] = f32::NAN,
    ];
    for spoil in spoilers {
        let mut heavy = network.clone();
        spoil(&mut heavy);
        assert_eq!(Network::from_bytes(&heavy.to_bytes()).err(), Some(NetworkError::Weight));
    }
}

#[test]
fn every_kernel_agrees_where_the_heads_products_are_largest() {
    let board = board(crate::board::tests::KIWIPETE);
    let mut network = random_network();
    bytemuck::cast_slice_mut(&mut network.feature_biases).fill(9000_i16);
    for (at, row) in network.head_weights.iter_mut().enumerate() {
        row.0 = [[if at % 2 == 0 { MAX_HEAD_WEIGHT } else { -MAX_HEAD_WEIGHT }; 4]; SUMS];
    }
    let (expected, network) = (from_scratch(&network, &board), Arc::new(network));
    assert!(
        Kernel::available()
            .all(|kernel| Evaluator::new(network.clone(), kernel, 0).score_afresh(&board) == expected)
    );
}

/// Built byte by byte from the documented layout, so a change to reader and writer together still fails.
#[test]
fn version_one_files_keep_loading() {
    let mut bytes = b"CANDORNN\x01\0\x01\0\0\0\0\0\x20\0\x01\0".to_vec();
    bytes.resize(64, 0);
    let features = (0..769 * 32).map(|index| (index * 7 % 61 - 25) as i16);
    bytes.extend(features.chain(-30..34).flat_map(i16::to_le_bytes));
    bytes.extend(1234_i32.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());

    let board = board(crate::board::tests::KIWIPETE);
    let network = Network::from_bytes(&bytes).unwrap();
    assert_eq!(from_scratch(&network, &board), 404);
    assert_eq!(Evaluator::new(Arc::new(network), Kernel::fastest(), 0).score_afresh(&board), 404);
}

#[test]
fn narrow_files_score_as_their_wide_twins() {
    let mut bytes = b"CANDORNN\x01\0\x03\0\0\0\0\0\x20\0\x01\0\0\0\0\0\0\0\x01\0".to_vec();
    bytes.resize(64, 0);
    let mut features = (0..769 * 32).map(|index| (index * 7 % 61 - 25) as i16);
    bytes.extend(features.by_ref().take(768 * 32).map(|weight| weight as u8));
    bytes.extend(features.chain(-30..34).flat_map(i16::to_le_bytes).chain(1234_i32.to_le_bytes()));
    seal(&mut bytes);

    let (network, board) = (Network::from_bytes(&bytes).unwrap(), board(crate::board::tests::KIWIPETE));
    assert!(network.to_bytes() == bytes);
    assert_eq!(Evaluator::new(Arc::new(network), Kernel::fastest(), 0).score_afresh(&board), 404);
}

#[test]
fn files_with_relations_keep_loading() {
    let mut bytes = b"CANDORNN\x01\0\x02\0\0\0\0\0\xa0\0\x01\0\x80\0".to_vec();
    bytes.resize(64, 0);
    let features = (0..769 * 160).map(|index| (index * 7 % 61 - 25) as i16);
    bytes.extend(features.chain((0..320).map(|index| index % 23 - 11)).flat_map(i16::to_le_bytes));
    bytes.extend(1234_i32.to_le_bytes());
    bytes.extend((0..12_288 * 128).map(|index| (index * 5 % 31 - 15) as u8));
    seal(&mut bytes);

    let board = board(crate::board::tests::KIWIPETE);
    let network = Network::from_bytes(&bytes).unwrap();
    assert_eq!(from_scratch(&network, &board), 193);
    assert_eq!(Evaluator::new(Arc::new(network), Kernel::fastest(), 0).score_afresh(&board), 193);
}

#[test]
fn files_with_a_head_keep_loading() {
    let mut bytes = b"CANDORNN\x01\0\x03\0\0\0\0\0\x20\0\x01\0\0\0\x01\0\x04\0".to_vec();
    bytes.resize(64, 0);
    // Only the second neuron is on, for both sides, and it has no direct say.
    let biases = (0..32).map(|neuron| if neuron == 1 { 255 } else { 0 });
    bytes.extend([0_i16; 768 * 32].into_iter().chain(biases).chain([0; 64 + 2]).flat_map(i16::to_le_bytes));
    // It adds a half to sum 2 for the side to move, and an eighth for the opponent; the bias takes that eighth away.
    let (mut weights, mut floats) = ([0_u8; 64 * 16], [0.0_f32; 1104]);
    (weights[2 * 4 + 1], weights[8 * 64 + 2 * 4 + 1], floats[1088 + 2]) = (64, 16, -0.125);
    // Neuron 5 takes the sum, half its square and an eighth, and counts twice.
    (floats[2 * 32 + 5], floats[18 * 32 + 5], floats[1024 + 5], floats[1056 + 5]) = (1.0, 0.5, 0.125, 2.001);
    bytes.extend(weights.into_iter().chain(floats.into_iter().flat_map(f32::to_le_bytes)).chain(*b"\n{}\n"));
    seal(&mut bytes);

    let network = Network::from_bytes(&bytes).unwrap();
    assert_eq!(network.origin, "\n{}\n");
    let board = board(crate::board::tests::KIWIPETE);
    assert_eq!(Evaluator::new(Arc::new(network), Kernel::fastest(), 0).score_afresh(&board), 600);
}
