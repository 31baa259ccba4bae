use bulletformat::ChessBoard;

use super::super::adam::Step;
use super::super::batch::{Chunk, Sample, Target};
use super::backward::TILE;
use super::learn::with_input_gradients;
use super::*;
use crate::insides::board::Board;
use crate::insides::board::samples::random_game;
use crate::insides::eval::head::NEURONS;
use crate::insides::eval::network::SCORE_SCALE;
use crate::insides::eval::samples::random_network;
use crate::insides::eval::{Evaluator, Kernel, embedded_network};
use crate::training::record;

const TARGET: Target =
    Target { score_scale: SCORE_SCALE as f32, result_weight: 0.0, kinship: 0.6, sparsity: 0.0 };

fn boards(games: u64) -> Vec<Board> {
    (0..games).flat_map(random_game).map(|(position, _)| Board::new(&position)).collect()
}

fn scores(network: &Network, boards: &[Board]) -> Vec<i32> {
    let mut evaluator = Evaluator::new(network.clone().into(), Kernel::fastest(), 0);
    boards.iter().map(|board| evaluator.score_afresh(board)).collect()
}

fn labelled_by(network: &Network, boards: &[Board]) -> Vec<ChessBoard> {
    boards
        .iter()
        .zip(scores(network, boards))
        .map(|(board, score)| record::pack(board, score as i16))
        .collect()
}

fn chunk_of(model: &Model, records: &[ChessBoard]) -> Chunk {
    let mut chunk = Chunk::default();
    chunk.fill(records, &model.shape(), TARGET);
    chunk
}

/// The mean loss of one run.
fn plain_loss(model: &Model, records: &[ChessBoard]) -> f64 {
    let errors = plain_errors(model, records);
    let loss = |(sample, error): (&Sample, &f64)| {
        let (foretold, excused) =
            sample.kin.map_or((0.0, 0.0), |(kin, share)| (errors[kin], f64::from(share)));
        (error - excused * foretold).powi(2) / (1.0 - excused * excused)
    };
    chunk_of(model, records).samples.iter().zip(&errors).map(loss).sum::<f64>() / records.len() as f64
}

/// Those of the unrounded weights, by the network's definition, for each position alone and in double precision.
fn plain_errors(model: &Model, records: &[ChessBoard]) -> Vec<f64> {
    let error = |record: &ChessBoard| {
        let chunk = chunk_of(model, &[*record]);
        let (sample, bucket) = (&chunk.samples[0], chunk.samples[0].bucket);
        let floats: Vec<f32> =
            (0..HEAD_ROWS).flat_map(|row| model.heads.weights(bucket * HEAD_ROWS + row).0).collect();
        let head: Head = bytemuck::pod_read_unaligned(&bytemuck::cast_slice(&floats)[..size_of::<Head>()]);
        let (mut output, mut sums) =
            (f64::from(model.output_biases.weights(0).0[bucket]), head.first_biases.map(f64::from));
        for (side, slice) in (0..2).flat_map(|side| model.slices.iter().map(move |slice| (side, slice))) {
            let (mut rows, [pieces, _, relations, _]) =
                (vec![slice.biases.weights(0)], chunk.inputs(&sample.sides[side]));
            rows.extend(pieces.iter().map(|&input| slice.pieces.weights(input.into())));
            let relations = relations.iter().filter(|_| !slice.relations.rows.is_empty());
            rows.extend(
                relations.map(|&input| slice.relations.weights(usize::from(input) - model.shape().inputs())),
            );
            let (direct, row) = (slice.outputs.weights(2 * bucket + side), (2 * bucket + side) * SUMS);
            let hidden: [Row; SUMS] = std::array::from_fn(|sum| slice.head.weights(row + sum));
            for lane in 0..LANES {
                // A sum that lies just on a corner of the clipping counts as clipped.
                let level = match rows.iter().map(|row| f64::from(row.0[lane])).sum() {
                    ..0.002 => 0.0,
                    0.998.. => 1.0,
                    sum => sum,
                };
                output += level * level * f64::from(direct.0[lane]);
                (0..SUMS).for_each(|sum| sums[sum] += level * f64::from(hidden[sum].0[lane]));
            }
        }
        let first = [sums, sums.map(|sum| sum * sum)].concat();
        for to in 0..NEURONS {
            let terms = (0..NEURONS)
                .map(|from| first[from].clamp(0.0, 1.0) * f64::from(head.second_weights[from][to]));
            let second = (terms.sum::<f64>() + f64::from(head.second_biases[to])).clamp(0.0, 1.0);
            output += second * f64::from(head.output_weights[to]);
        }
        1.0 / (1.0 + (-output).exp()) - f64::from(sample.target)
    };
    records.iter().map(error).collect()
}

#[test]
fn gradients_match_finite_differences_in_every_layer() {
    let mut network = random_network();
    // Or the sigmoid would be flat for most samples.
    bytemuck::cast_slice_mut::<_, i16>(&mut network.output_weights)
        .iter_mut()
        .for_each(|weight| *weight /= 16);
    let mut model = Model::from_network(&network, network.shape, 1);
    let sample: Vec<_> =
        boards(1).chunks_exact(35).flat_map(|plies| [plies[0], plies[1], plies[3]]).collect();
    let records = labelled_by(&embedded_network(), &sample);
    let (loss, gradients) = model.differentiate(&records, TARGET, false);
    let squares: f64 = plain_errors(&model, &records).iter().map(|error| error * error).sum();
    assert!((loss / squares - 1.0).abs() < 1e-4);
    let shares = Vec::from_iter(chunk_of(&model, &records).samples.iter().filter_map(|it| Some(it.kin?.1)));
    assert!(shares.iter().any(|&share| share < 0.0) && shares.iter().any(|&share| share > 0.0), "{shares:?}");

    let (blocks, inputs) = (network.shape.blocks(), network.shape.inputs());
    let mut check = |name: &str, layer: &dyn Fn(&mut Model) -> &mut Layer, rows: Vec<Row>| {
        let mut slopes: Vec<_> =
            (0..rows.len() * LANES).map(|at| (at, rows[at / LANES].0[at % LANES])).collect();
        slopes.retain(|(_, slope)| *slope != 0.0);
        slopes.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
        assert!(slopes[0].1.abs() > 1e-4, "{name} has no gradient");
        for &(at, slope) in slopes.iter().step_by(slopes.len().div_ceil(5)) {
            let mut loss_after = |change: f32| {
                layer(&mut model).rows[at / LANES].weights.0[at % LANES] += change;
                plain_loss(&model, &records)
            };
            const STEP: f32 = 1.0 / 16384.0;
            let measured = ((loss_after(STEP) - loss_after(-2.0 * STEP)) / f64::from(2.0 * STEP)) as f32;
            loss_after(STEP);
            let allowed = 0.01 * slope.abs() + 0.002 * slopes[0].1.abs();
            assert!((measured - slope).abs() < allowed, "{name} {at}: {slope} against {measured}");
        }
    };
    let mut twin = Model::from_network(&network, network.shape, 1);
    twin.differentiate(&records, TARGET, false);
    // The second block of a tile with relations, and the lone block of the last tile.
    for column in [3, blocks - 1] {
        let rows: Vec<_> =
            with_input_gradients(&twin.work, column / TILE, twin.slices[column].input_count(), |tiles| {
                tiles.iter().map(|tile| tile.row(column % TILE)).collect()
            });
        check("pieces", &|model| &mut model.slices[column].pieces, rows[..inputs].to_vec());
        if column == 3 {
            check("relations", &|model| &mut model.slices[column].relations, rows[inputs..].to_vec());
        }
        check("biases", &|model| &mut model.slices[column].biases, vec![gradients.biases[column]]);
        let outgoing = || gradients.outgoing[column..].iter().step_by(blocks);
        check(
            "outputs",
            &|model| &mut model.slices[column].outputs,
            outgoing().map(|it| it.output).collect(),
        );
        check("head", &|model| &mut model.slices[column].head, outgoing().flat_map(|it| it.head).collect());
    }
    check("output biases", &|model| &mut model.output_biases, vec![gradients.output_biases]);
    let rows: Vec<_> =
        gradients.heads.iter().flat_map(|head| (0..HEAD_ROWS).map(|row| head_row(head, row))).collect();
    for part in [0..NEURONS, NEURONS..NEURONS + 1, NEURONS + 1..NEURONS + 2, NEURONS + 2..HEAD_ROWS] {
        let only = |(at, &row): (usize, &Row)| if part.contains(&(at % HEAD_ROWS)) { row } else { Row::ZERO };
        check("the head's floats", &|model| &mut model.heads, rows.iter().enumerate().map(only).collect());
    }
}

#[test]
fn training_learns_and_its_loss_is_that_of_the_network_in_play() {
    let boards = boards(16);
    let records = labelled_by(&embedded_network(), &boards);
    let shape = Shape { width: 128, relation_width: 128, ..random_network().shape };
    let mut model = Model::random(shape, 1);
    let before = model.loss(&records, TARGET);
    for number in 1..=25 {
        model.learn(&records, TARGET, Step::new(number, 0.003, 0.0));
    }
    assert!(records.len() > super::super::batch::CHUNK && model.loss(&records, TARGET) < before / 4.0);
    assert!(model.network.heads.iter().any(|head| head.output_weights != [0.0; NEURONS]));
    // The engine rounds its score twice, by under one unit each time.
    let mean_loss = model.loss(&labelled_by(&model.network, &boards), TARGET) / boards.len() as f64;
    assert!(mean_loss.sqrt() < 2.0 / 4.0 / f64::from(SCORE_SCALE), "{mean_loss}");
}

#[test]
fn a_network_comes_back_from_being_a_starting_point() {
    let mut network = random_network();
    network
        .relation_weights
        .as_flattened_mut()
        .iter_mut()
        .for_each(|weight| *weight = (*weight).max(-i8::MAX));
    let back = Model::from_network(&network, network.shape, 1).network;
    let floats = |network: &Network| bytemuck::cast_slice::<_, f32>(&network.heads).to_vec();
    assert!(floats(&back).iter().zip(floats(&network)).all(|(back, float)| (back - float).abs() < 1e-6));
    assert!(Network { heads: network.heads.clone(), origin: network.origin.clone(), ..back } == network);
}

#[test]
fn a_grown_network_starts_with_the_same_scores() {
    let small = Shape {
        width: 128,
        relation_width: 0,
        king_map: [0; 32],
        output_buckets: 2,
        has_head: false,
        is_narrow: true,
    };
    let king_map = std::array::from_fn(|square| (square % 3) as u8);
    let grown = Shape {
        width: 192,
        relation_width: 128,
        king_map,
        output_buckets: 4,
        has_head: true,
        is_narrow: false,
    };
    let (network, boards) = (Model::random(small, 1).network, boards(2));
    let expected = scores(&network, &boards);
    assert_eq!(scores(&Model::from_network(&network, grown, 2).network, &boards), expected);
    assert!(expected.iter().any(|&score| score != expected[0]));
}

#[test]
fn arranging_keeps_every_score_and_it_and_the_penalty_leave_fewer_fours_on() {
    let (network, boards) = (embedded_network(), boards(4));
    let (records, shape) =
        (labelled_by(&network, &boards), Shape { width: 160, relation_width: 128, ..random_network().shape });
    let fours_on = |model: &Model| -> u32 {
        let on = |four: &[Vec<u128>], at: usize| four.iter().fold(0, |any, it| any | it[at]).count_ones();
        let activities = model.activities(&records, TARGET);
        activities.chunks(4).flat_map(|four| (0..four[0].len()).map(move |at| on(four, at))).sum()
    };
    let [mut plain, penalised] = [0.0, 0.01].map(|sparsity| {
        let mut model = Model::random(shape, 1);
        for number in 1..=10 {
            model.learn(&records, Target { sparsity, ..TARGET }, Step::new(number, 0.001, 0.0));
        }
        model
    });
    let before = (scores(&plain.network, &boards), fours_on(&plain));
    plain.arrange(&records, TARGET);
    assert!(
        scores(&plain.network, &boards) == before.0 && fours_on(&plain).max(fours_on(&penalised)) < before.1
    );
}

#[test]
fn settling_moves_the_first_layer_as_ever_and_leaves_the_coarse_weights() {
    let (network, records) = (random_network(), labelled_by(&embedded_network(), &boards(1)));
    let [free, settled] = [false, true].map(|is_settling| {
        let mut model = Model::from_network(&network, network.shape, 1);
        model.learn(&records, TARGET, Step::new(1, 0.02, 0.0).settling(is_settling));
        model.network
    });
    assert!(settled.feature_weights == free.feature_weights);
    assert!(settled.feature_weights != network.feature_weights);
    for (trained, is_kept) in [(free, false), (settled, true)] {
        assert_eq!(trained.output_weights == network.output_weights, is_kept);
        assert_eq!(trained.head_weights == network.head_weights, is_kept);
    }
}

#[test]
fn narrowing_cuts_down_only_the_weights_that_do_not_fit() {
    let mut network = random_network();
    bytemuck::cast_slice_mut::<_, i16>(&mut network.feature_weights)
        .iter_mut()
        .for_each(|weight| *weight *= 3);
    let mut model = Model::from_network(&network, Shape { is_narrow: true, ..network.shape }, 1);
    model.learn(&labelled_by(&embedded_network(), &boards(1)), TARGET, Step::new(1, 0.0, 0.0));
    let cut = network.feature_weights.iter().map(|block| block.0.map(|weight| weight.clamp(-127, 127) as i8));
    assert!(cut.eq(model.network.narrow_weights.iter().copied()));
}
