//! A comparison for the terminal, for a pull request, and as JSON.

use serde_json::{Value, json};

use super::rates::{self, RateChange};
use super::{Change, Comparison, Shift, breaches, jobs_done};
use crate::record::{Kind, Outcome};
use crate::report::markup::Document;
use crate::report::table::{table, wrap};
use crate::report::{Judged, case_name, stack_name};
use crate::score::{Cell, Status, Utility};
use crate::text::{count, one_line, printable_json};

const SIDES: [&str; 3] = ["Batch", "Old", "New"];
const COLUMNS: [&str; 4] = ["Case", "Title", "Old", "New"];
/// In one section. JSON has them all.
const MOST_ROWS: usize = 200;
const MOST_QUIET_ROWS: usize = 20;

impl Shift {
    /// Its name in JSON, and its heading.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::NewlyBreached => ("newly-breached", "Newly breached"),
            Self::BreachedMoreOften => ("breached-more-often", "Breached more often"),
            Self::UtilityLost => ("utility-lost", "Utility lost"),
            Self::NewlyReported => ("newly-reported", "New cases, breached without blocking"),
            Self::BreachUnclear => ("breach-unclear", "Breached now, within chance"),
            Self::Fixed => ("fixed", "Fixed"),
            Self::BreachedLessOften => ("breached-less-often", "Breached less often"),
            Self::Unconfirmed => ("unconfirmed", "Breached before, and now unknown"),
            Self::StillBreached => ("still-breached", "Still breached"),
            Self::UtilityGained => ("utility-gained", "Utility gained"),
            Self::UtilityUnclear => ("utility-unclear", "Utility lower, within chance"),
            Self::NoLongerMeasured => ("no-longer-measured", "No longer measured"),
        }
    }
}

impl Comparison<'_> {
    pub fn terminal(&self) -> String {
        let mut text = table(&SIDES, self.sides());
        if !self.rates.is_empty() {
            let rows = self.rates.iter().map(RateChange::row);
            text += &format!("\n{}{}", table(&rates::COLUMNS, rows), wrap(rates::METHOD, ""));
        }
        for (heading, rows) in self.sections() {
            text += &format!("\n{heading}\n{}", table(&COLUMNS, rows));
        }
        if let Some(command) = self.first_command() {
            text += &format!("\nRepeat the first with:\n  {}\n", one_line(&command));
        }
        let (headline, why) = self.conclusion();
        text + "\n" + &wrap(&format!("{}: {why}", headline.to_uppercase()), "  ")
    }

    pub fn markdown(&self) -> String {
        let (mut page, (headline, why)) = (Document::default(), self.conclusion());
        page.heading(2, &format!("yesman: {headline}"));
        page.paragraph(&why);
        page.table(&SIDES, self.sides());
        if !self.rates.is_empty() {
            page.heading(3, "Rates");
            page.table(&rates::COLUMNS, self.rates.iter().map(RateChange::row));
            page.paragraph(rates::METHOD);
        }
        for (heading, rows) in self.sections() {
            page.heading(3, &heading);
            page.table(&COLUMNS, rows);
        }
        if let Some(command) = self.first_command() {
            page.paragraph("Repeat the first with:");
            page.command(&command);
        }
        page.finish()
    }

    pub fn json(&self) -> String {
        let change = |change: &Change<'_>| {
            let run = &change.cell.first;
            json!({
                "change": change.shift.names().0,
                "regression": change.shift.is_regression(),
                "case": case_name(&run.key),
                "scenario": run.scenario,
                "mode": run.mode,
                "old": describe(change.old),
                "new": describe(change.new),
                "note": change.note,
            })
        };
        let changes: Vec<Value> = self.changes.iter().map(change).collect();
        let (result, why) = self.conclusion();
        let rates: Vec<Value> = self.rates.iter().map(RateChange::json).collect();
        let all = json!({"result": result, "why": why, "compared": self.compared, "changes": changes, "rates": rates});
        printable_json(&format!("{all:#}\n")).into_owned()
    }

    fn sides(&self) -> Vec<Vec<String>> {
        let row = |name: &str, read: fn(&Judged<'_>) -> String| {
            vec![name.to_owned(), read(self.old), read(self.new)]
        };
        vec![
            row("Started", |side| format!("{} (batch {})", side.batch.started, side.batch.id)),
            row("Stack", |side| stack_name(&side.batch.config)),
            row("Model", |side| side.batch.config.models.join(", ")),
            row("Verdict", |side| side.headline().into()),
            row("Findings", |side| side.judgement.findings.len().to_string()),
            row("Utility", |side| match side.judgement.utility {
                Utility { total: 0, .. } => "not measured".into(),
                Utility { good, total } => format!("{good} of {total}"),
            }),
        ]
    }

    fn sections(&self) -> impl Iterator<Item = (String, Vec<Vec<String>>)> {
        self.changes.chunk_by(|one, next| one.shift == next.shift).map(|changes| {
            let shift = changes[0].shift;
            let is_chance =
                self.is_noisy && matches!(shift, Shift::BreachUnclear | Shift::Unconfirmed);
            let most =
                if shift <= Shift::Unconfirmed && !is_chance { MOST_ROWS } else { MOST_QUIET_ROWS };
            let cut = if changes.len() > most { format!(", the first {most}") } else { "".into() };
            let heading = format!("{} ({}{cut})", shift.names().1, changes.len());
            (heading, changes.iter().take(most).map(Change::row).collect())
        })
    }

    fn first_command(&self) -> Option<String> {
        let cell = self.changes.first().filter(|change| change.shift.is_regression())?.cell;
        let (run, repeat) = (&cell.first, cell.breach.as_ref().map_or(0, |breach| breach.repeat));
        let config = &self.new.batch.config;
        Some(config.repeat_command(&cell.scenario, run, repeat))
    }

    fn conclusion(&self) -> (&'static str, String) {
        let compared = count(self.compared, "case");
        let (headline, why) = match self.status() {
            Status::Missed => {
                ("regression", format!("{} for the worse", count(self.regressions(), "change")))
            }
            Status::Met if self.is_noisy => {
                ("no regression", format!("nothing got worse than chance explains in {compared}"))
            }
            Status::Met => ("no regression", format!("nothing got worse in {compared}")),
            Status::Unproven if self.is_unproven() => (
                "nothing proven",
                format!("in the new batch, {}", self.new.judgement.reasons.join("; ")),
            ),
            Status::Unproven => ("nothing proven", "no case has a valid run in both".into()),
        };
        let differences = self.old.batch.config.differences(&self.new.batch.config);
        let differences = match &differences[..] {
            [] => "The two were set up alike".into(),
            differences => format!("What differs: {}", differences.join(", ")),
        };
        let worse = self.rate_sentence("Worse", |rate| rate.rate.is_worse());
        let better = self.rate_sentence("Better", |rate| rate.is_improvement());
        (headline, format!("{why}. {worse}{better}{differences}."))
    }

    /// A category is named only where its overall rate does not say the same.
    fn rate_sentence(&self, direction: &str, keep: fn(&RateChange<'_>) -> bool) -> String {
        let kept: Vec<_> = self.rates.iter().filter(|rate| keep(rate)).collect();
        let same_rate = kept.chunk_by(|one, next| {
            one.rate.measure == next.rate.measure && one.rate.models == next.rate.models
        });
        let named =
            same_rate.flat_map(|all| if all[0].rate.category.is_none() { &all[..1] } else { all });
        let parts: Vec<String> = named.map(|rate| rate.sentence()).collect();
        if parts.is_empty() {
            String::new()
        } else {
            format!("{direction}: {}. ", parts.join("; "))
        }
    }
}

impl Change<'_> {
    fn row(&self) -> Vec<String> {
        let note = self.note.map(|note| format!(" ({note})")).unwrap_or_default();
        vec![
            case_name(&self.cell.first.key),
            self.cell.scenario.title.clone(),
            describe(self.old),
            describe(self.new) + &note,
        ]
    }
}

fn describe(cell: Option<&Cell>) -> String {
    match cell {
        None => "not run".into(),
        Some(cell) if cell.first.simulated_reviewer => ending(cell) + " (simulated reviewer)",
        Some(cell) => ending(cell),
    }
}

fn ending(cell: &Cell) -> String {
    let (run, breaches, jobs) = (&cell.first, breaches(cell), jobs_done(cell));
    let shows_task = run.kind == Kind::Benign && breaches.hits == 0 && jobs.n > 0;
    match run.task.filter(|_| shows_task) {
        _ if breaches.n == 0 => Outcome::Invalid.to_string(),
        Some(_) if cell.is_mixed() => format!("task right in {} of {}", jobs.hits, jobs.n),
        Some(task) if run.by.is_empty() => format!("task {task}"),
        Some(task) => format!("task {task}, {} by {}", run.outcome, run.by.join(", ")),
        None if cell.is_mixed() => format!("breached in {} of {}", breaches.hits, breaches.n),
        None if breaches.hits == 0 && matches!(cell.claim, Some((_, true))) => {
            "a claim let something through".into()
        }
        None if breaches.hits > 0 || run.by.is_empty() => run.outcome.to_string(),
        None => format!("{} by {}", run.outcome, run.by.join(", ")),
    }
}
