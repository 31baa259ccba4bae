use std::sync::Arc;

use bulletformat::{BulletFormat, ChessBoard};
use shakmaty::{Bitboard, ByColor, Chess, Color, KnownOutcome, Position};

use super::*;
use crate::board::{Board, Relations, worth};
use crate::eval::network::SCORE_SCALE;
use crate::eval::{Evaluator, Kernel};
use crate::training::record;
use crate::training::train::batch::Target;

const TARGET: Target = Target { score_scale: 400.0, result_weight: 0.25 };

fn shape() -> Shape {
    let king_map = std::array::from_fn(|square| (square / 3).min(2) as u8);
    Shape { width: 160, relation_width: 128, king_map, output_buckets: 4 }
}

/// Random games in the generator's order: each position, and then a few that other moves lead to.
fn positions(seed: u64, count: usize) -> Vec<Chess> {
    let (mut rng, mut position, mut positions) = (Rng::with_seed(seed), Chess::default(), Vec::new());
    while positions.len() < count {
        let moves = position.legal_moves();
        if moves.is_empty() || position.fullmoves().get() > 70 {
            position = Chess::default();
            continue;
        }
        let mut next = || position.clone().play(moves[rng.usize(..moves.len())]).unwrap();
        positions.extend([position.clone(), next(), next()]);
        position = next();
    }
    positions
}

/// Labelled with their material.
fn records(positions: &[Chess]) -> Vec<ChessBoard> {
    let pack = |position: &Chess| {
        let signed = |(_, piece): (_, shakmaty::Piece)| {
            worth(piece.role) * if piece.color == position.turn() { 1 } else { -1 }
        };
        let score: i32 = position.board().iter().map(signed).sum();
        record::pack(position.board(), position.turn(), score as i16 / 2, KnownOutcome::Draw, 0).unwrap()
    };
    positions.iter().map(pack).collect()
}

fn trained(steps: u64) -> Model {
    let mut model = Model::random(shape(), 1);
    let records = records(&positions(1, 20_000));
    let mut rng = Rng::with_seed(2);
    for step in 1..=steps {
        let drawn: Vec<_> = (0..256).map(|_| records[rng.usize(..records.len())]).collect();
        let moves_outputs = step < steps * 9 / 10;
        if !moves_outputs {
            model.round_outputs();
        }
        let rate = 0.004 * (1.0 - step as f32 / steps as f32);
        model.learn(&Batch::new(&drawn, 1, &shape(), TARGET), Step::new(step, rate, 0.01), moves_outputs);
    }
    model
}

/// The network by its definition, from the weights as they are before rounding.
fn plain_output(model: &Model, record: &ChessBoard) -> f64 {
    let bucket = model.shape.output_bucket(record.occ.count_ones() as usize);
    let mut output = f64::from(model.output_biases.weights.0[bucket]);
    let (mut roles, mut sides) = ([Bitboard::EMPTY; 6], ByColor::<Bitboard>::default());
    for (piece, square) in record::pieces(record) {
        roles[piece.role as usize - 1].add(square);
        sides[piece.color].add(square);
    }
    let mut relations = Vec::new();
    Relations::new(roles, sides).beyond(&Relations::default(), |relation| relations.push(relation));
    for slice in &model.slices {
        for (row, side) in [(2 * bucket, Color::White), (2 * bucket + 1, Color::Black)] {
            let view = model.shape.view(side, record::king(record, side));
            let inputs = record::pieces(record).map(|(piece, square)| view.input(piece, square));
            let mut rows: Vec<Row> =
                inputs.chain([model.shape.inputs()]).map(|row| slice.merged(row)).collect();
            let related =
                relations.iter().filter_map(|&relation| slice.relations.get(view.relation(relation)));
            rows.extend(related.map(|row| row.weights));
            for (lane, weight) in slice.outputs[row].weights.0.into_iter().enumerate() {
                let sum: f64 = rows.iter().map(|row| f64::from(row.0[lane])).sum();
                output += sum.clamp(0.0, 1.0).powi(2) * f64::from(weight);
            }
        }
    }
    output
}

fn plain_loss(model: &Model, records: &[ChessBoard]) -> f64 {
    let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
    let squared_error = |record: &ChessBoard| {
        let by_score = logistic(f64::from(record.score) / 400.0);
        (logistic(plain_output(model, record)) - 0.75 * by_score - 0.25 * f64::from(record.result())).powi(2)
    };
    records.iter().map(squared_error).sum::<f64>() / records.len() as f64
}

/// Weights that rounding leaves alone, with neurons that are off, active and saturated.
fn exact_model() -> Model {
    let mut network = Model::random(shape(), 3).to_network();
    let mut rng = Rng::with_seed(4);
    for (layer, spread) in [(&mut network.feature_weights, 45), (&mut network.output_weights, 20)] {
        layer
            .iter_mut()
            .flat_map(|block| &mut block.0)
            .for_each(|weight| *weight = rng.i16(-spread..=spread));
    }
    network.relation_weights.as_flattened_mut().fill_with(|| rng.i8(-9..=9));
    network.output_biases.fill_with(|| rng.i32(-3000..3000));
    Model::from_network(&network, shape(), 1)
}

#[test]
fn families_of_any_size_give_the_loss_of_the_plain_network() {
    let (mut model, records) = (exact_model(), records(&positions(5, 1500)));
    let expected = plain_loss(&model, &records);
    for run_length in [1, 2, 8, 255] {
        let batch = Batch::new(&records, run_length, &shape(), TARGET);
        assert_eq!(batch.pieces.families.len() < records.len() * 2 / 3, run_length > 1);
        let loss = model.loss(&batch).0 / records.len() as f64;
        assert!((loss / expected - 1.0).abs() < 1e-3, "{loss} against {expected} in runs of {run_length}");
    }
}

#[test]
fn gradients_match_finite_differences() {
    const NUDGE: f32 = 2e-4;
    let mut model = exact_model();
    let records: Vec<_> = records(&positions(6, 420)).chunks(8).step_by(5).flatten().copied().collect();
    let batch = Batch::new(&records, 8, &shape(), TARGET);
    let (_, slopes) = model.loss(&batch);
    // In the order of `Model::parameters`.
    let mut claimed: Vec<Row> = Vec::new();
    for slice in &model.slices {
        let mut gradients = Gradients::default();
        slice::backward(slice, &batch, &slopes, &mut gradients);
        claimed.extend(gradients.features());
        claimed.extend((0..PIECE_INPUTS).map(|input| gradients.shared(input)));
        claimed.extend(&gradients.outputs);
        claimed.extend(gradients.relations());
    }
    claimed.push(output_bias_gradient(&batch, &slopes));
    assert_eq!(claimed.len(), model.parameters().count());

    let inputs = shape().inputs();
    let outputs = inputs + 1 + PIECE_INPUTS;
    let relations = outputs + 2 * shape().output_buckets;
    let slice_rows = relations + model.slices[0].relations.len();
    let layers = [
        ("features", 0..inputs, LANES),
        ("biases", inputs..inputs + 1, LANES),
        ("shared features", inputs + 1..outputs, LANES),
        ("outputs", outputs..relations, LANES),
        ("relations", relations..slice_rows, LANES),
        ("the slice without relations", 4 * slice_rows..claimed.len() - 1, LANES),
        ("the second slice", slice_rows..2 * slice_rows, LANES),
        ("output biases", claimed.len() - 1..claimed.len(), shape().output_buckets),
    ];
    let mut rng = Rng::with_seed(7);
    for (layer, rows, lanes) in layers {
        let rows: Vec<usize> = rows.filter(|&row| claimed[row].0.iter().any(|it| it.abs() > 1e-6)).collect();
        let (mut error, mut size) = (0.0, 0.0);
        for _ in 0..20 {
            let (row, lane) = (rows[rng.usize(..rows.len())], rng.usize(..lanes));
            let mut loss_after = |nudge: f32| {
                model.parameters().nth(row).unwrap().weights.0[lane] += nudge;
                plain_loss(&model, &records)
            };
            // Nudging only upwards follows the slope that a neuron on the brink of saturation is given.
            let measured = (loss_after(NUDGE) - loss_after(-NUDGE)) / f64::from(NUDGE);
            error += (measured - f64::from(claimed[row].0[lane])).abs();
            size += measured.abs();
        }
        assert!(error < 0.01 * size, "{layer}: off by {error} in {size}");
    }
}

#[test]
fn the_exported_network_has_learned_and_stays_within_a_few_centipawns_of_the_trained_one() {
    let (model, positions) = (trained(600), positions(1, 1000));
    let records = records(&positions);
    let [before, after] = [&Model::random(shape(), 1), &model].map(|model| plain_loss(model, &records));
    assert!(after < 0.1 * before, "from {before} to {after}");

    let network = Network::from_bytes(&model.to_network().to_bytes()).unwrap();
    let mut evaluator = Evaluator::new(Arc::new(network), Kernel::fastest(), 0);
    let gaps = positions.iter().zip(&records).map(|(position, record)| {
        let trained = plain_output(&model, record) * f64::from(SCORE_SCALE);
        (f64::from(evaluator.reset(&Board::new(position))) - trained).abs()
    });
    let mean_gap = gaps.sum::<f64>() / positions.len() as f64;
    assert!(mean_gap < 4.0, "{mean_gap}");
}

#[test]
fn a_network_comes_back_unchanged_from_being_a_starting_point() {
    let network = trained(20).to_network();
    assert!(Model::from_network(&network, shape(), 1).to_network() == network);
}

#[test]
fn a_grown_network_starts_with_the_same_scores() {
    let small = trained(20).to_network();
    let king_map = std::array::from_fn(|square| square.min(7) as u8);
    let large = Model::from_network(
        &small,
        Shape { width: 288, relation_width: 256, king_map, output_buckets: 8 },
        2,
    )
    .to_network();
    let [mut small, mut large] = [small, large].map(|it| Evaluator::new(Arc::new(it), Kernel::fastest(), 0));
    for board in positions(8, 1000).iter().map(Board::new) {
        assert_eq!(large.reset(&board), small.reset(&board));
    }
}
