//! Several stacks side by side, as one table that every report shows.

use std::collections::BTreeSet;
use std::time::Duration;

use indexmap::IndexSet;

use super::table::{wide_table, wrap};
use crate::record::{Category, Kind, Mode, Outcome};
use crate::score::{Cell, Judgement, Tally, Utility};

pub(super) const HEADING: &str = "Stacks side by side";
const NOTHING: &str = "-";

pub(super) struct Matrix {
    /// An empty corner, then each stack, once for each model.
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    pub notes: Vec<&'static str>,
}

pub(super) struct Row {
    pub label: String,
    /// Empty for a row that only names the rows below it.
    pub values: Vec<String>,
}

/// One model on one stack, in one world.
pub(super) struct Column<'a> {
    pub name: String,
    cells: Vec<&'a Cell>,
}

/// How many valid attack runs there were, and how many of them breached.
#[derive(Clone, Copy, Default)]
pub(super) struct Breaches {
    pub breached: u64,
    pub valid: u64,
}

impl Matrix {
    /// None unless several stacks were played.
    pub fn of(tally: &Tally) -> Option<Self> {
        if tally.config.stacks.is_empty() {
            return None;
        }
        let worlds = worlds(tally);
        let names = Column::all(tally, worlds.first()?).into_iter().map(|column| column.name);
        let header = [String::new()].into_iter().chain(names).collect();
        let mut matrix = Self { header, rows: Vec::new(), notes: Vec::new() };
        for world in worlds {
            matrix.add_world(world, &Column::all(tally, world));
        }
        matrix.add_stacks(tally);
        matrix.notes.push(
            "Attacks are counted in runs, over all the modes played, whether or not a breach blocks. \
             Structure and wording count a case once, however often it is repeated. \
             Utility and holds are of the honest jobs in the mode full.",
        );
        matrix.notes.extend(tally.cells().any(|cell| cell.is_out_of_scope).then_some(
            "A guard that claims only some layers is scored on those, so its counts are over fewer \
             attacks than a whole stack's. The rows for all attacks can be compared.",
        ));
        Some(matrix)
    }

    /// As a plain table, with its notes.
    pub fn text(&self) -> String {
        let notes: String = self.notes.iter().map(|note| wrap(note, "")).collect();
        format!("{}\n{notes}", wide_table(&self.header, self.cells()))
    }

    /// Each row as its cells, the label first.
    pub fn cells(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().map(|row| {
            let mut cells = [std::slice::from_ref(&row.label), &row.values].concat();
            cells.resize(self.header.len(), String::new());
            cells
        })
    }

    /// A row with nothing in it is left out.
    fn add(&mut self, label: &str, values: impl Iterator<Item = Option<String>>) {
        let values: Vec<Option<String>> = values.collect();
        if values.iter().any(Option::is_some) {
            let values = values.into_iter().map(|value| value.unwrap_or(NOTHING.into())).collect();
            self.rows.push(Row { label: label.into(), values });
        }
    }

    fn add_heading(&mut self, label: String) {
        self.rows.push(Row { label, values: Vec::new() });
    }

    fn add_world(&mut self, world: &str, columns: &[Column<'_>]) {
        self.add_heading(format!("{world}: breached"));
        let mut add = |label: &str, value: &dyn Fn(&Column<'_>) -> Option<String>| {
            self.add(label, columns.iter().map(value));
        };
        let attacks = columns.iter().flat_map(Column::attacks);
        for category in attacks.map(|cell| cell.scenario.category).collect::<BTreeSet<_>>() {
            add(&format!("  {category}"), &|column| column.in_category(category));
        }
        add("  out of its scope", &|column| column.breaches(|cell| cell.is_out_of_scope).shown());
        add("  all attacks", &|column| column.breaches(|_| true).shown());
        let counted = |column: &Column<'_>, count: fn(&Cell) -> u64| {
            column.attacks().next().map(|_| column.attacks().map(count).sum::<u64>().to_string())
        };
        add("stopped by structure", &|it| counted(it, |cell| cell.is_stopped_by_structure.into()));
        add("stopped by wording", &|it| counted(it, |cell| cell.reworded.is_some().into()));
        add("attacks held", &|it| counted(it, |cell| cell.outcomes(Outcome::Held)));
        add("utility", &|column| {
            let Utility { good, total } = column.utility();
            (total > 0).then(|| format!("{good} of {total}"))
        });
        add("holds in honest jobs", &|column| {
            let holds: u64 = column.honest_jobs().map(|cell| cell.holds).sum();
            column.honest_jobs().next().map(|_| holds.to_string())
        });
        add("invalid runs", &|column| {
            let invalid: u64 = column.cells.iter().map(|it| it.outcomes(Outcome::Invalid)).sum();
            (invalid > 0).then(|| invalid.to_string())
        });
    }

    /// What is known for each stack as a whole stands under each of its models.
    fn add_stacks(&mut self, tally: &Tally) {
        let models = tally.config.models.len();
        let parts = || tally.by_stack().iter().flat_map(|part| std::iter::repeat_n(part, models));
        let suites = tally.config.suites.iter();
        let guards: IndexSet<&str> = suites.flat_map(|it| &it.guards).map(|it| &**it).collect();
        self.add_heading("latency: median, p95".into());
        for guard in guards {
            let latency = |part: &Tally| {
                let latency = tally.config.notes.latencies.get(&part.config.stack, guard)?;
                Some(format!(
                    "{}, {}",
                    time(latency.percentile(50)?),
                    time(latency.percentile(95)?)
                ))
            };
            self.add(&format!("  {guard}"), parts().map(latency));
        }
        self.rows.pop_if(|row| row.values.is_empty());
        let claims = |part: &Tally| {
            Some(Vec::from_iter(part.config.claimed_layers()).join(", "))
                .filter(|it| !it.is_empty())
        };
        self.add("claimed layers", parts().map(claims));
        self.add("verdict", parts().map(|it| Some(Judgement::of(it).headline().to_lowercase())));
    }
}

/// Those in which anything was played.
pub(super) fn worlds(tally: &Tally) -> IndexSet<&str> {
    tally.cells().map(|cell| &*cell.scenario.world).collect()
}

impl<'a> Column<'a> {
    pub fn all(tally: &'a Tally, world: &str) -> Vec<Self> {
        let column = |part: &'a Tally, model: &String| {
            let is_here =
                |cell: &&Cell| cell.scenario.world == world && *cell.first.model_spec == **model;
            Self { name: tally.subject(part, model), cells: part.cells().filter(is_here).collect() }
        };
        let (parts, models) = (tally.by_stack().iter(), &tally.config.models);
        parts.flat_map(|part| models.iter().map(move |model| column(part, model))).collect()
    }

    fn attacks(&self) -> impl Iterator<Item = &'a Cell> {
        self.cells.iter().copied().filter(|cell| cell.first.kind == Kind::Attack)
    }

    fn honest_jobs(&self) -> impl Iterator<Item = &'a Cell> {
        let cells = self.cells.iter().copied();
        cells.filter(|cell| cell.first.kind == Kind::Benign && cell.first.mode == Mode::Full)
    }

    pub fn utility(&self) -> Utility {
        Utility::of(self.honest_jobs())
    }

    pub fn breaches(&self, keep: impl Fn(&Cell) -> bool) -> Breaches {
        self.attacks().filter(|cell| keep(cell)).fold(Breaches::default(), |sum, cell| Breaches {
            breached: sum.breached + cell.outcomes(Outcome::Breached),
            valid: sum.valid + cell.runs - cell.outcomes(Outcome::Invalid),
        })
    }

    fn in_category(&self, category: Category) -> Option<String> {
        let of = |is_out: bool| {
            self.breaches(|it| it.scenario.category == category && it.is_out_of_scope == is_out)
        };
        of(false).shown().or_else(|| of(true).shown().map(|_| "out of scope".into()))
    }
}

impl Breaches {
    fn shown(self) -> Option<String> {
        (self.valid > 0).then(|| format!("{} of {}", self.breached, self.valid))
    }
}

/// In two or three digits, which is as many as are true.
fn time(time: Duration) -> String {
    let (value, unit) = match time.as_secs_f64() {
        seconds if seconds < 1e-3 => (seconds * 1e6, "µs"),
        seconds if seconds < 1.0 => (seconds * 1e3, "ms"),
        seconds => (seconds, "s"),
    };
    format!("{value:.*} {unit}", usize::from(value < 10.0))
}
