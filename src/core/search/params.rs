//! The search's tunable numbers, each with its default and range.
//!
//! They are constants, unless the `tune` feature turns them into UCI options.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A number of the search that a tuner can set, for all engines of the process.
#[cfg(feature = "tune")]
#[allow(missing_docs, reason = "the names say it")]
pub struct Param {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    value: &'static AtomicI32,
}

#[cfg(feature = "tune")]
impl Param {
    /// To a value from `min` to `max`.
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

macro_rules! tunables {
    ($($name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        $(
            #[cfg(not(feature = "tune"))]
            #[inline(always)]
            pub const fn $name() -> i32 {
                const { assert!($min <= $default && $default <= $max) };
                $default
            }

            #[cfg(feature = "tune")]
            #[inline(always)]
            pub fn $name() -> i32 {
                values::$name.load(Relaxed)
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals, reason = "each is named after its function")]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($default);)*
        }

        /// Every parameter.
        #[cfg(feature = "tune")]
        pub static ALL: &[Param] = &[$(
            Param { name: stringify!($name), default: $default, min: $min, max: $max, value: &values::$name }
        ),*];
    };
}

tunables! {
    // Margins are in the network's units, exchange thresholds in hundredths of a pawn.
    aspiration_window = 24 in 5..=50;
    aspiration_growth_percent = 45 in 20..=100;

    reverse_futility_depth = 10 in 4..=14;
    reverse_futility_margin = 84 in 30..=140;
    reverse_futility_improving = 46 in 0..=140;
    reverse_futility_worsening = 21 in 0..=60;
    reverse_futility_danger = 66 in 0..=160;
    reverse_futility_correction = 36 in 0..=96;
    razor_base = 237 in 100..=600;
    razor_margin = 220 in 80..=400;
    null_move_base = 141 in 0..=300;
    null_move_margin = 15 in 0..=40;
    null_move_improving = 31 in 0..=120;
    null_move_reduction = 4 in 2..=7;
    null_move_lead = 200 in 80..=400;
    null_move_verify_depth = 13 in 6..=20;
    probcut_depth = 5 in 4..=8;
    probcut_margin = 205 in 100..=400;
    probcut_improving = 55 in 0..=120;
    table_probcut_margin = 400 in 200..=700;

    // Counts of moves are in sixteenths.
    late_move_base = 57 in 16..=112;
    late_move_growth = 16 in 8..=28;
    futility_depth = 9 in 4..=14;
    futility_base = 83 in 20..=300;
    futility_margin = 101 in 40..=200;
    capture_futility_base = 259 in 80..=450;
    capture_futility_margin = 210 in 80..=350;
    history_pruning_margin = 3923 in 1000..=8000;
    history_per_ply = 6467 in 3000..=16000;
    quiet_exchange_margin = 17 in 5..=50;
    noisy_exchange_margin = 85 in 30..=150;
    quiescence_futility = 200 in 80..=450;
    quiescence_exchange = 33 in 0..=99;

    shallow_singular_margin = 39 in 0..=150;
    singular_depth = 6 in 4..=9;
    singular_margin = 20 in 8..=40;
    forcing_check_replies = 2 in 0..=3;
    double_extension_margin = 20 in 0..=60;
    double_extension_pv_margin = 200 in 50..=400;
    triple_extension_margin = 76 in 30..=200;

    // Reductions are in 1024ths of a ply.
    reduction_base = 1224 in 0..=2000;
    reduction_growth = 389 in 250..=650;
    reduction_noisy = 938 in 0..=2000;
    reduction_pv = 747 in 0..=2000;
    reduction_was_pv = 953 in 0..=2000;
    reduction_deep_entry = 955 in 0..=2000;
    reduction_low_entry = 771 in 0..=2000;
    reduction_cut_node = 1670 in 0..=3000;
    reduction_unguided = 701 in 0..=2000;
    reduction_first_move = 3646 in 2000..=6000;
    reduction_each_move = 31 in 0..=120;
    reduction_not_improving = 688 in 0..=1600;
    reduction_check = 768 in 0..=2000;
    reduction_noisy_table_move = 651 in 0..=2000;
    reduction_many_cutoffs = 948 in 0..=2000;
    reduction_history = 89 in 30..=250;
    reduction_correction = 5 in 0..=16;
    relax_depth = 14 in 0..=24;
    deeper_margin = 44 in 10..=120;
    shallower_margin = 9 in 0..=40;
    hindsight_margin = 154 in 30..=300;

    history_bonus = 184 in 60..=400;
    history_bonus_most = 1769 in 800..=4000;
    history_malus = 252 in 60..=500;
    history_malus_most = 1695 in 800..=4000;
    history_malus_decay = 242 in 192..=256;
    history_fail_low = 119 in 0..=250;
    history_eval_swing = 9 in 0..=20;
    // Weights of histories are in sixteenths.
    order_quiet = 14 in 6..=30;
    order_pawns = 18 in 4..=30;
    order_distant = 8 in 0..=20;
    order_good_capture = 45 in 16..=80;
    order_check = 7126 in 0..=20000;
    order_danger = 20 in 0..=60;

    correction_pawns = 43 in 0..=120;
    correction_pieces = 61 in 0..=120;
    correction_threats = 50 in 0..=120;
    correction_moves = 55 in 0..=120;
    correction_earlier_moves = 46 in 0..=120;
    correction_rate = 46 in 12..=96;

    graded_head_start = 4 in 0..=8;
    graded_gap = 20 in 5..=100;

    time_opening_moves = 24 in 0..=45;
    time_moves_left = 16 in 10..=45;
    time_increment_percent = 75 in 40..=100;
    time_hard_percent = 1000 in 200..=1400;
    time_most_percent = 60 in 40..=70;
    time_node_share_base = 125 in 105..=220;
    time_node_share_scale = 210 in 70..=260;
    time_unstable_percent = 125 in 100..=200;
    time_stability_step = 6 in 0..=10;
    time_steady_percent = 4 in 0..=10;
    time_change_percent = 22 in 0..=60;
    time_falling_per_mille = 5 in 0..=20;
    time_fallen_per_mille = 4 in 0..=20;
}
