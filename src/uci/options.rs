//! The UCI options, each declared once: its name, its values, its default and its effect.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use vampirc_uci::UciOptionConfig;

use super::cures;
use super::session::{Emit, Output};
use super::state::State;
use crate::text::excerpt;
use crate::{DEFAULT_HASH_MEGABYTES, DEFAULT_RATING, Level, MAX_THREADS, Options, RATINGS, RootScores};

/// The longest budget.
pub const DAY_MILLISECONDS: u64 = 24 * 60 * 60 * 1000;
const MAX_HASH_MEGABYTES: i64 = 1 << 20;
const EMPTY: &str = "<empty>";
const ROOT_SCORES: [(&str, RootScores); 3] =
    [("Auto", RootScores::Auto), ("All", RootScores::All), ("Off", RootScores::Off)];
const LEVELS: [(&str, Level); 3] = [("Max", Level::Max), ("Hard", Level::Hard), ("Normal", Level::Normal)];

fn settings() -> Vec<Setting> {
    let defaults = Options::default();
    let number = |span: Duration| span.as_millis() as i64;
    let span = |number: i64| Duration::from_millis(number as u64);
    let ratings = (i64::from(*RATINGS.start()), i64::from(*RATINGS.end()));
    let settings = vec![
        Setting::fallible_spin(
            "Hash",
            DEFAULT_HASH_MEGABYTES as i64,
            (1, MAX_HASH_MEGABYTES),
            |state, megabytes| Ok(state.engine.set_hash(megabytes as usize)?),
        ),
        Setting::button("Clear Hash", |state| state.engine.clear()),
        Setting::fallible_spin("Threads", 1, (1, MAX_THREADS as i64), |state, threads| {
            Ok(state.engine.set_threads(threads as usize)?)
        }),
        Setting::spin("MultiPV", defaults.multi_pv as i64, (1, 256), |state, lines| {
            state.engine.options.multi_pv = lines as usize;
        }),
        // Offering it tells a GUI that `go ponder` works; nothing else depends on it.
        Setting::check("Ponder", false, |_, _| {}),
        Setting::spin("Move Overhead", number(defaults.move_overhead), (0, 10_000), move |state, time| {
            state.engine.options.move_overhead = span(time);
        }),
        Setting::check("UCI_Chess960", false, |state, on| {
            state.castling_mode = Some(shakmaty::CastlingMode::from_chess960(on))
        }),
        Setting::spin("Budget", number(defaults.budget), (1, DAY_MILLISECONDS as i64), move |state, time| {
            state.engine.options.budget = span(time);
        }),
        Setting::check("StrictBudget", defaults.strict_budget, |state, on| {
            state.engine.options.strict_budget = on
        }),
        Setting::combo("RootScores", defaults.root_scores, &ROOT_SCORES, |state, choice| {
            state.engine.options.root_scores = choice;
        }),
        Setting::combo("Level", defaults.level, &LEVELS, |state, level| state.engine.options.level = level),
        Setting::check("UCI_LimitStrength", false, |state, on| {
            state.engine.options.rating = on.then_some(state.rating);
        }),
        Setting::spin("UCI_Elo", DEFAULT_RATING.into(), ratings, |state, rating| {
            state.rating = rating as u32;
            state.engine.options.rating = state.engine.options.rating.and(Some(state.rating));
        }),
        Setting::check("UCI_ShowWDL", false, |state, on| state.show_odds = on),
        Setting::text("EvalFile", |state, path, _| Ok(state.engine.load_network(path.map(Path::new))?)),
        Setting::text("SyzygyPath", load_tablebases),
        Setting::spin(
            "SyzygyProbeLimit",
            defaults.probing.pieces as i64,
            (0, defaults.probing.pieces as i64),
            |state, pieces| {
                state.engine.options.probing.pieces = pieces as usize;
            },
        ),
        Setting::spin("SyzygyProbeDepth", defaults.probing.depth.into(), (1, 100), |state, depth| {
            state.engine.options.probing.depth = depth as i32;
        }),
        Setting::check("Syzygy50MoveRule", defaults.probing.fifty_move_rule, |state, on| {
            // The hash table holds results by the old rule.
            if std::mem::replace(&mut state.engine.options.probing.fifty_move_rule, on) != on {
                state.engine.clear();
            }
        }),
        // This one takes effect as it is heard.
        Setting::text(super::transcript::OPTION, |_, _, _| Ok(())),
    ];
    #[cfg(feature = "tune")]
    let settings = settings.into_iter().chain(tuning::settings()).collect();
    settings
}

fn load_tablebases(state: &mut State, folders: Option<&str>, emit: Emit) -> Result<()> {
    let warnings = state.engine.load_tablebases(folders.unwrap_or_default());
    warnings.into_iter().for_each(|warning| emit(Output::Warning(format!("SyzygyPath: {warning}"))));
    if folders.is_some() {
        emit(Output::Note(format!("SyzygyPath: {}", state.engine.tablebase_summary())));
    }
    Ok(())
}

pub fn declarations() -> impl Iterator<Item = UciOptionConfig> {
    settings().into_iter().map(|setting| setting.declaration)
}

/// Names and choices are read in any case. On an error the old setting stays.
pub fn set(state: &mut State, name: &str, value: &str, emit: Emit) -> Result<()> {
    let setting =
        settings().into_iter().find(|setting| setting.declaration.get_name().eq_ignore_ascii_case(name));
    let setting = setting.with_context(|| {
        format!("unknown option \"{}\"{}", excerpt(name), cures::for_option(&format!("{name} {value}")))
    })?;
    (setting.apply)(state, value, emit).with_context(|| setting.declaration.get_name().to_owned())
}

type Apply = dyn Fn(&mut State, &str, Emit) -> Result<()>;

struct Setting {
    declaration: UciOptionConfig,
    apply: Box<Apply>,
}

impl Setting {
    fn new(
        declaration: UciOptionConfig,
        apply: impl Fn(&mut State, &str, Emit) -> Result<()> + 'static,
    ) -> Self {
        Self { declaration, apply: Box::new(apply) }
    }

    fn button(name: &str, press: fn(&mut State)) -> Self {
        Self::new(UciOptionConfig::Button { name: name.into() }, move |state, _, _| {
            press(state);
            Ok(())
        })
    }

    fn check(name: &str, default: bool, set: fn(&mut State, bool)) -> Self {
        let declaration = UciOptionConfig::Check { name: name.into(), default: Some(default) };
        Self::choice(declaration, &[("true", true), ("false", false)], set)
    }

    fn combo<T: Copy + PartialEq>(
        name: &str,
        default: T,
        choices: &'static [(&str, T)],
        set: fn(&mut State, T),
    ) -> Self {
        let default = choices.iter().find(|choice| choice.1 == default).map(|choice| choice.0.into());
        let var = choices.iter().map(|choice| choice.0.into()).collect();
        Self::choice(UciOptionConfig::Combo { name: name.into(), default, var }, choices, set)
    }

    fn choice<T: Copy>(
        declaration: UciOptionConfig,
        choices: &'static [(&str, T)],
        set: fn(&mut State, T),
    ) -> Self {
        Self::new(declaration, move |state, value, _| {
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(value));
            set(state, chosen.ok_or_else(|| refusal(&names.join(" or "), value))?.1);
            Ok(())
        })
    }

    fn spin(name: &str, default: i64, range: (i64, i64), set: impl Fn(&mut State, i64) + 'static) -> Self {
        Self::fallible_spin(name, default, range, move |state, number| {
            set(state, number);
            Ok(())
        })
    }

    fn fallible_spin(
        name: &str,
        default: i64,
        (min, max): (i64, i64),
        set: impl Fn(&mut State, i64) -> Result<()> + 'static,
    ) -> Self {
        let declaration = UciOptionConfig::Spin {
            name: name.into(),
            default: Some(default),
            min: Some(min),
            max: Some(max),
        };
        Self::new(declaration, move |state, value, _| match value.parse() {
            Ok(number) if (min..=max).contains(&number) => set(state, number),
            _ => Err(refusal(&format!("a whole number from {min} to {max}"), value)),
        })
    }

    /// Empty by default, which `set` receives as `None`.
    fn text(name: &str, set: fn(&mut State, Option<&str>, Emit) -> Result<()>) -> Self {
        let declaration = UciOptionConfig::String { name: name.into(), default: Some(EMPTY.into()) };
        Self::new(declaration, move |state, value, emit| set(state, text_of(value), emit))
    }
}

/// The value of a string option, unless it is empty.
pub fn text_of(value: &str) -> Option<&str> {
    // Windows copies paths with quotes around them.
    let inside = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let value = inside.filter(|inside| !inside.contains('"')).unwrap_or(value);
    Some(value).filter(|value| !value.is_empty() && !value.eq_ignore_ascii_case(EMPTY))
}

fn refusal(expected: &str, value: &str) -> anyhow::Error {
    anyhow!("expected {expected}, not \"{}\"", excerpt(value))
}

/// The search's parameters, for tuners.
#[cfg(feature = "tune")]
pub mod tuning {
    use super::Setting;
    use crate::PARAMETERS;

    /// The learning rate that SPSA ends on, as OpenBench advises.
    const FINAL_RATE: f64 = 0.002;

    pub(super) fn settings() -> impl Iterator<Item = Setting> {
        PARAMETERS.iter().map(|param| {
            let range = (param.min.into(), param.max.into());
            Setting::spin(param.name, param.default.into(), range, |_, value| param.set(value as i32))
        })
    }

    /// One line for each parameter, as OpenBench's SPSA form takes them.
    pub fn spsa_input() -> impl Iterator<Item = String> {
        PARAMETERS.iter().map(|param| {
            // A step below a half would round to no change at all.
            let step = (f64::from(param.max - param.min) / 20.0).max(0.5);
            format!(
                "{}, int, {}, {}, {}, {step}, {FINAL_RATE}",
                param.name, param.default, param.min, param.max
            )
        })
    }
}
