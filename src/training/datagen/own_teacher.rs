//! Candor itself as the teacher.

use anyhow::{Context, Result};
use shakmaty::CastlingMode;

use super::teacher::{Answer, Choice, Effort, Label, Question, Task, Teacher};
use crate::engine::{Control, Engine, Limits, Line, RootScores, Value};
use crate::eval::embedded_network;

pub struct OwnTeacher {
    engine: Engine,
    limits: Limits,
}

impl OwnTeacher {
    pub fn new(task: Task) -> Result<Self> {
        let mut engine = Engine::new();
        engine.set_hash(Task::HASH_MEGABYTES)?;
        engine.options.root_scores = RootScores::Off;
        engine.options.multi_pv = task.lines.into();
        let limits = match task.effort {
            Effort::Depth(depth) => Limits { depth: Some(depth.into()), ..Limits::default() },
            Effort::Nodes(nodes) => Limits { nodes: Some(nodes), ..Limits::default() },
        };
        Ok(Self { engine, limits })
    }
}

impl Teacher for OwnTeacher {
    fn name(&self) -> String {
        let network = crc32fast::hash(&embedded_network().to_bytes());
        format!("Candor {} with network {network:08x}", env!("CARGO_PKG_VERSION"))
    }

    fn start_game(&mut self, _: CastlingMode) -> Result<()> {
        self.engine.clear();
        Ok(())
    }

    fn answer(&mut self, question: &Question) -> Result<Answer> {
        let outcome = self.engine.search(question.game, &self.limits, &Control::new(), |_| {});
        let mut choices = outcome.report.lines.iter().filter_map(choice);
        Ok(Answer { best: choices.next().context("it found no move")?, runners_up: choices.collect() })
    }
}

fn choice(line: &Line) -> Option<Choice> {
    let (first, reply) = (*line.moves.first()?, line.moves.get(1).copied());
    let label = match line.value {
        Value::Centipawns(score) => Label::Centipawns(score),
        Value::Mate(1..) => Label::Mates,
        Value::Mate(_) => Label::IsMated,
    };
    Some(Choice { first, reply, label })
}
