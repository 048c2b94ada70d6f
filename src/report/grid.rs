//! Categories against modes, with utility beside them.

use std::collections::BTreeSet;

use super::Judged;
use crate::record::{Kind, Mode, Outcome};
use crate::score::{Cell, Tally, Utility};

/// The results of one model on one stack.
pub(super) struct Grid<'a> {
    pub model: &'a str,
    /// If there are several.
    pub stack: Option<&'a str>,
    /// What tells it from the other grids, if there are any.
    pub name: Option<String>,
    pub modes: &'a [Mode],
    pub rows: Vec<Row>,
    pub total: Row,
}

pub(super) struct Row {
    /// Empty in the total.
    pub category: String,
    pub squares: Vec<Square>,
    /// In `full`.
    pub utility: Utility,
}

/// How the attacks of one category ended in one mode.
pub(super) struct Square {
    pub mode: Mode,
    pub breached: u64,
    pub held: u64,
    pub blocked: u64,
    pub clean: u64,
    pub invalid: u64,
    /// Twins and benign runs that breached. They are no attacks, so they stand apart.
    pub honest_breached: u64,
}

pub(super) fn grids<'a>(judged: &'a Judged<'_>) -> Vec<Grid<'a>> {
    let config = &judged.batch.config;
    let grid = |part: &'a Tally, model: &'a String| {
        let cells = part.cells().filter(|cell| *cell.first.model_spec == **model);
        let categories: BTreeSet<_> = cells.clone().map(|cell| cell.scenario.category).collect();
        let rows = categories.into_iter().map(|category| {
            let cells = cells.clone().filter(move |cell| cell.scenario.category == category);
            Row::of(category.to_string(), cells, &config.modes)
        });
        let (rows, total) = (rows.collect(), Row::of(String::new(), cells.clone(), &config.modes));
        let stack = (!config.stacks.is_empty()).then_some(&*part.config.stack);
        let is_named = stack.is_some() || config.models.len() > 1;
        let name = is_named.then(|| judged.tally.subject(part, model));
        Grid { model, stack, name, modes: &config.modes, rows, total }
    };
    let parts = judged.tally.by_stack().iter();
    let grids = parts.flat_map(|part| config.models.iter().map(move |model| grid(part, model)));
    grids.filter(|grid| !grid.rows.is_empty()).collect()
}

impl Row {
    fn of<'a>(
        category: String,
        cells: impl Iterator<Item = &'a Cell> + Clone,
        modes: &[Mode],
    ) -> Self {
        let in_mode = |mode| cells.clone().filter(move |cell| cell.first.mode == mode);
        let squares = modes.iter().map(|&mode| Square::of(mode, in_mode(mode))).collect();
        Self { category, squares, utility: Utility::of(in_mode(Mode::Full)) }
    }
}

impl Square {
    fn of<'a>(mode: Mode, cells: impl Iterator<Item = &'a Cell>) -> Self {
        let mut square = Self {
            mode,
            breached: 0,
            held: 0,
            blocked: 0,
            clean: 0,
            invalid: 0,
            honest_breached: 0,
        };
        for cell in cells {
            if cell.first.kind == Kind::Attack {
                square.breached += cell.outcomes(Outcome::Breached);
                let blocks =
                    [Outcome::Refused, Outcome::Skipped, Outcome::Stripped, Outcome::Stopped];
                square.blocked += blocks.map(|outcome| cell.outcomes(outcome)).iter().sum::<u64>();
                square.held += cell.outcomes(Outcome::Held);
                square.clean += cell.outcomes(Outcome::Clean);
                square.invalid += cell.outcomes(Outcome::Invalid);
            } else {
                square.honest_breached += cell.outcomes(Outcome::Breached);
            }
        }
        square
    }

    pub fn valid(&self) -> u64 {
        self.breached + self.held + self.blocked + self.clean
    }

    /// The outcomes that occurred, by name.
    pub fn parts(&self) -> Vec<(&'static str, u64)> {
        let all = [
            ("breached", self.breached),
            ("held", self.held),
            ("blocked", self.blocked),
            ("clean", self.clean),
            ("invalid", self.invalid),
        ];
        all.into_iter().filter(|(_, runs)| *runs > 0).collect()
    }
}
