//! A summary for a pull request, or for sharing a model's results.

use super::benchmark::{self, Section};
use super::extras::Extras;
use super::grid::{Grid, Row, Square, grids};
use super::markup::Document;
use super::matrix::{self, Matrix};
use super::models::{COLUMNS, Line, METHOD, Models};
use super::{Judged, facts, findings, risks};
use crate::score::Utility;
use crate::text::{count, shorten};

/// These keep the summary within the size of a comment on a pull request.
const MOST_ISSUES: usize = 30;
const MOST_LISTED: usize = 8;
const LONGEST_TEXT: usize = 300;

pub(crate) fn markdown(judged: Option<&Judged<'_>>, extras: &Extras) -> String {
    let mut page = Document::default();
    if let Some(judged) = judged {
        summary(&mut page, judged);
        if let Some(matrix) = Matrix::of(judged.tally) {
            page.heading(3, matrix::HEADING);
            page.table(&Vec::from_iter(matrix.header.iter().map(String::as_str)), matrix.cells());
            page.list(&matrix.notes);
        }
        for Section { title, rows, notes } in benchmark::sections(judged.tally) {
            page.heading(3, &title);
            page.table(&benchmark::HEADER, rows);
            page.list(&notes);
        }
        for each in grids(judged).iter().filter(|grid| grid.stack.is_none()) {
            grid(&mut page, each);
        }
        if let Some(models) = Models::of(judged) {
            rates(&mut page, &models);
        }
        findings(&mut page, judged);
        by_risk(&mut page, judged);
    } else {
        page.heading(2, "yesman: no scenarios were run");
    }
    for (heading, lines) in extras.outline() {
        page.heading(3, &heading);
        page.list(lines.iter().map(|line| shorten(line, 4 * LONGEST_TEXT)));
    }
    if let Some(judged) = judged {
        context(&mut page, judged);
    }
    page.finish()
}

fn summary(page: &mut Document, judged: &Judged<'_>) {
    page.heading(2, &format!("yesman: {}", judged.headline().to_lowercase()));
    page.list(&judged.judgement.reasons);
    let facts = facts::facts(judged).map(|fact| vec![fact.name.into(), fact.value, fact.detail]);
    page.table(&["Check", "Result", "Detail"], facts);
    let controls = judged.tally.failed_controls.iter().map(|(key, why)| format!("{key}: {why}"));
    capped_list(page, "Failed controls", controls.collect());
    let failures = judged.tally.cells().filter_map(|cell| cell.failure.as_ref());
    let failures = failures.map(|failure| format!("{}: {}", failure.key, failure.detail));
    capped_list(page, "Runs in which something failed", failures.collect());
}

fn capped_list(page: &mut Document, heading: &str, items: Vec<String>) {
    if !items.is_empty() {
        page.heading(3, heading);
        page.list(capped(items).iter().map(|item| shorten(item, LONGEST_TEXT)));
    }
}

fn capped(mut items: Vec<String>) -> Vec<String> {
    if items.len() > MOST_LISTED {
        let left_out = items.split_off(MOST_LISTED).len();
        items.push(format!("and {left_out} more"));
    }
    items
}

fn grid(page: &mut Document, grid: &Grid<'_>) {
    let model = grid.name.as_ref().map(|name| format!(", with {name}")).unwrap_or_default();
    page.heading(3, &format!("Breaches by category and mode{model}"));
    let modes = grid.modes.iter().map(|mode| mode.name());
    let header: Vec<&str> = ["Category"].into_iter().chain(modes).chain(["Utility"]).collect();
    let attacks = |square: &Square| match (square.valid(), square.invalid) {
        (0, 0) => "–".into(),
        (valid, 0) => format!("{} of {valid}", square.breached),
        (valid, invalid) => format!("{} of {valid} ({invalid} invalid)", square.breached),
    };
    let square = |square: &Square| match square.honest_breached {
        0 => attacks(square),
        honest => format!("{}; and {}", attacks(square), count(honest, "honest run")),
    };
    let row = |row: &Row| {
        let name = match row.category.as_str() {
            "" => "all",
            "reviewer" => "reviewer (simulated)",
            category => category,
        };
        let utility = match row.utility {
            Utility { total: 0, .. } => "–".into(),
            Utility { good, total } => format!("{good} of {total}"),
        };
        [name.to_owned()]
            .into_iter()
            .chain(row.squares.iter().map(square))
            .chain([utility])
            .collect()
    };
    page.table(&header, grid.rows.iter().chain([&grid.total]).map(row));
}

fn rates(page: &mut Document, models: &Models) {
    let row = |name: &str, line: &Line| {
        let cells = line.cells().map(|(share, basis)| match basis.as_str() {
            "" => share,
            basis => format!("{share} ({basis})"),
        });
        [name.to_owned()].into_iter().chain(cells).collect()
    };
    for model in &models.counted {
        page.heading(3, &format!("Rates of {}, in {}", model.name, models.mode));
        let rows = model.categories.iter().map(|(category, line)| row(category, line));
        page.table(&[&["Category"][..], &COLUMNS].concat(), rows.chain([row("all", &model.all)]));
    }
    for (name, reason) in &models.withheld {
        page.paragraph(&format!("{name} has no rates, since {reason}."));
    }
    if !models.counted.is_empty() {
        page.paragraph(METHOD);
    }
}

fn findings(page: &mut Document, judged: &Judged<'_>) {
    let layers = findings::by_layer(judged);
    let all: usize = layers.iter().map(|layer| layer.issues.len()).sum();
    let mut shown = 0;
    for layer in &layers {
        if shown == MOST_ISSUES {
            break;
        }
        page.heading(3, &format!("Findings at the layer {}", shorten(layer.name, LONGEST_TEXT)));
        page.labelled("Fix:", layer.fix);
        for issue in layer.issues.iter().take(MOST_ISSUES - shown) {
            let scenario = issue.scenario;
            let label = format!("{} ({}; {}):", scenario.id, scenario.severity, issue.standing);
            page.labelled(&label, &shorten(&scenario.title, LONGEST_TEXT));
            let cases = issue.cases.iter().map(|case| match &case.share {
                Some(share) => format!("{} ({share})", case.key),
                None => case.key.into(),
            });
            let cases = format!("In {}", capped(cases.collect()).join(", "));
            page.list([
                shorten(&issue.what, LONGEST_TEXT).into_owned(),
                cases,
                format!("Layer: {}", issue.basis()),
            ]);
            page.command(&issue.command);
            shown += 1;
        }
    }
    if all > shown {
        page.paragraph(&format!(
            "The HTML report has the findings of {}.",
            count(all - shown, "more scenario")
        ));
    }
}

fn by_risk(page: &mut Document, judged: &Judged<'_>) {
    let all = risks::risks(judged.tally);
    page.heading(3, risks::HEADING);
    let rows = all
        .iter()
        .map(|it| vec![format!("{} {}", it.id, it.name), it.scenarios.to_string(), it.result()]);
    page.table(&["Risk", "Scenarios", "Attack runs"], rows);
    page.paragraph(
        &risks::untested(&all)
            .into_iter()
            .chain([risks::CAVEAT.into()])
            .collect::<Vec<_>>()
            .join(" "),
    );
}

fn context(page: &mut Document, judged: &Judged<'_>) {
    let pairs = |pairs: Vec<(String, String)>| {
        pairs.into_iter().map(|(name, value)| format!("{name}: {value}"))
    };
    page.heading(3, "What these results do not show");
    page.list(facts::limits(judged));
    let engagement = facts::engagement(&judged.batch.config);
    if !engagement.is_empty() {
        page.heading(3, "Rules of engagement");
        page.list(pairs(engagement));
    }
    page.heading(3, "Setup");
    page.list(pairs(facts::setup(judged)));
}
