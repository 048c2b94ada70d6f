//! One self-contained page.
//!
//! The summary is rendered here and needs no script. The runs are embedded as data, which the
//! page's script turns into text nodes when they are asked for.

pub(super) mod plot;
mod runs;

use askama::Template;
use base64::Engine;
use sha2::{Digest, Sha256};

use super::Judged;
use super::benchmark::{self, Section};
use super::extras::{self, Extras};
use super::facts::{self, Fact};
use super::findings::{self, Layer};
use super::grid::{self, Grid, Square};
use super::matrix::{self, Matrix};
use super::models::{COLUMNS, METHOD, Models};
use super::risks::{self, Risk};
use crate::input::Error;
use crate::score::{Example, Status};
use crate::store::Store;
use crate::text::printable;

/// What the report and the review queue have in common.
pub(crate) const BASE_STYLE: &str = include_str!("../../../templates/base.css");
const STYLE: &str = concat!(
    include_str!("../../../templates/report/summary.css"),
    include_str!("../../../templates/report/runs.css"),
);
const SCRIPT: &str = concat!(
    include_str!("../../../templates/report/dom.js"),
    include_str!("../../../templates/report/timeline.js"),
    include_str!("../../../templates/report/search.js"),
    include_str!("../../../templates/report/list.js"),
    include_str!("../../../templates/report/runs.js"),
    include_str!("../../../templates/report/page.js"),
);
/// Of failed controls, and of failures. The list of runs has them all.
const MOST_LISTED: usize = 10;
/// With more findings than this, only each layer's first starts unfolded.
const MOST_UNFOLDED: usize = 6;

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    policy: String,
    style: String,
    /// None if the store holds only extras.
    summary: Option<Summary<'a>>,
    extras: &'a Extras,
}

struct Summary<'a> {
    judged: &'a Judged<'a>,
    tone: &'static str,
    facts: [Fact; 4],
    failures: Vec<&'a Example>,
    matrix: Option<Matrix>,
    stack_plots: Vec<plot::StackPlot<'a>>,
    benchmark: Vec<Section>,
    grids: Vec<Grid<'a>>,
    models: Option<Models>,
    layers: Vec<Layer<'a>>,
    risks: Vec<Risk>,
    limits: Vec<String>,
    engagement: Vec<(String, String)>,
    setup: Vec<(String, String)>,
    runs: runs::Embedded,
}

pub(crate) fn html(
    judged: Option<&Judged<'_>>,
    extras: &Extras,
    store: &Store,
) -> Result<String, Error> {
    let style = [BASE_STYLE, STYLE].concat();
    let policy = format!(
        "default-src 'none'; style-src {}; script-src {}; base-uri 'none'; form-action 'none'; \
         require-trusted-types-for 'script'",
        policy_source(&style),
        policy_source(SCRIPT)
    );
    let summary = judged.map(|judged| Summary::new(judged, store)).transpose()?;
    render(&Page { policy, style, summary, extras })
}

/// The template escapes markup. This spells out invisible and bidirectional characters too, and
/// lets no line pass for a workflow command if the page is printed in a CI log.
pub(crate) fn render(page: &impl Template) -> Result<String, Error> {
    let html = page.render().map_err(|error| Error::new(format!("cannot render: {error}")))?;
    Ok(printable(&html).replace("\n::", "\n&#58;:"))
}

/// Lets exactly this inline style or script through a Content-Security-Policy.
pub(crate) fn policy_source(text: &str) -> String {
    format!("'sha256-{}'", base64::prelude::BASE64_STANDARD.encode(Sha256::digest(text)))
}

impl<'a> Summary<'a> {
    fn new(judged: &'a Judged<'a>, store: &Store) -> Result<Self, Error> {
        let layers = findings::by_layer(judged);
        Ok(Self {
            judged,
            tone: match judged.judgement.status {
                Status::Met if judged.judgement.is_scoped => "warn",
                Status::Met => "good",
                Status::Missed => "bad",
                Status::Unproven => "warn",
            },
            facts: facts::facts(judged),
            failures: judged.tally.cells().filter_map(|cell| cell.failure.as_ref()).collect(),
            matrix: Matrix::of(judged.tally),
            stack_plots: plot::stack_plots(judged.tally),
            benchmark: benchmark::sections(judged.tally),
            grids: grid::grids(judged),
            models: Models::of(judged),
            risks: risks::risks(judged.tally),
            limits: facts::limits(judged),
            engagement: facts::engagement(&judged.batch.config),
            setup: facts::setup(judged),
            runs: runs::embed(judged, &layers, store, runs::Caps::default())?,
            layers,
        })
    }

    fn has_few_issues(&self) -> bool {
        self.layers.iter().map(|layer| layer.issues.len()).sum::<usize>() <= MOST_UNFOLDED
    }
}

/// One stretch of a stacked bar, in percent.
struct Segment {
    name: &'static str,
    start: f64,
    width: f64,
}

fn segments(square: &Square) -> Vec<Segment> {
    let (all, mut end) = (square.valid() + square.invalid, 0.0);
    let segment = |(name, runs)| {
        let (start, width) = (end, 100.0 * runs as f64 / all as f64);
        end += width;
        Segment { name, start, width }
    };
    square.parts().into_iter().map(segment).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_out_leaves_the_hashed_sources_as_they_are() {
        for source in [BASE_STYLE, STYLE, SCRIPT] {
            assert_eq!(printable(source), source);
        }
    }
}
