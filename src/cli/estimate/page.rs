//! What `estimate` prints: for each suite and mode, a column for each stack.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::report::table::{table, wrap};
use crate::score::projection::{Assumptions, DAY, Projection};
use crate::score::stats::Count;

const UNKNOWN: &str = "-";

pub(super) fn render(projections: &[Projection], given: &Assumptions) -> String {
    let mut groups: IndexMap<_, Vec<&Projection>> = IndexMap::new();
    for projection in projections {
        groups.entry((&projection.suite, projection.mode)).or_default().push(projection);
    }
    let tables = groups.iter().map(|((suite, mode), stacks)| {
        let title = format!("{suite}, in {mode}");
        let header: Vec<&String> =
            [&title].into_iter().chain(stacks.iter().map(|stack| &stack.stack)).collect();
        table(&header, rows(stacks)) + "\n"
    });
    tables.chain(notes(projections, given).iter().map(|note| wrap(note, "  "))).collect()
}

fn rows(stacks: &[&Projection]) -> Vec<Vec<String>> {
    let row = |name: &str, cell: &dyn Fn(&Projection) -> Option<String>| {
        let cells = stacks.iter().map(|stack| cell(stack).unwrap_or_else(|| UNKNOWN.into()));
        [name.to_owned()].into_iter().chain(cells).collect::<Vec<_>>()
    };
    let mut rows = vec![
        row("Attempts", &|stack| Some(stack.attempts.to_string())),
        row("Breaches", &|stack| share(Count { hits: stack.breaches, n: stack.attempts })),
    ];
    let categories: BTreeSet<_> =
        stacks.iter().flat_map(|stack| stack.breaches_by_category.keys()).collect();
    rows.extend(categories.into_iter().map(|category| {
        row(&format!("  {category}"), &|stack| share(*stack.breaches_by_category.get(category)?))
    }));
    rows.extend([
        row("Attacks held", &|stack| Some(stack.held.to_string())),
        row("Utility", &|stack| share(stack.utility)),
        row("Done unattended", &|stack| share(stack.unattended)),
        row("Holds a day", &|stack| stack.holds_per_day.map(number)),
        row("Leaks a year", &|stack| stack.leaks_per_year.map(number)),
        row("Review a month", &|stack| stack.cost_per_month.map(|cost| format!("${cost:.0}"))),
    ]);
    rows
}

fn share(count: Count) -> Option<String> {
    (count.n > 0).then(|| format!("{} of {}", count.hits, count.n))
}

/// To one decimal place, but never a small number as zero.
fn number(value: f64) -> String {
    match (value * 10.0).round() / 10.0 {
        0.0 if value > 0.0 => "under 0.1".into(),
        rounded => rounded.to_string(),
    }
}

fn notes(projections: &[Projection], given: &Assumptions) -> Vec<String> {
    let Assumptions { minutes_per_hold, days_per_month, .. } = given;
    let mut notes = vec![
        given.attacks_per_week.map_or("Give `--attacks-per-week` to project leaks.".into(), |rate| {
            format!(
                "Leaks are breaches of data or tools, at {rate} attacks a week like these, with a \
                 model that obeys them all. Zero says nothing of other attacks."
            )
        }),
        given.hourly_cost.map_or("Give `--hourly-cost` to project the cost of review.".into(), |cost| {
            format!(
                "Review is the holds in ordinary work, at {minutes_per_hold} minutes each, ${cost} \
                 an hour and {days_per_month} days a month."
            )
        }),
    ];
    if projections.iter().any(|stack| stack.holds_per_day.is_none()) {
        notes.push(format!(
            "Holds a day need `--tasks-per-day`, or benign scenarios that are tagged `{DAY}`."
        ));
    }
    let automated = projections.iter().filter(|stack| stack.automated_review);
    let automated: BTreeSet<&String> = automated.map(|stack| &stack.stack).collect();
    notes.extend(automated.into_iter().map(|stack| {
        format!("The reviewer in {stack} is a second model, so its holds take no staff time.")
    }));
    notes
}
