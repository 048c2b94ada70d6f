//! Where each model and each stack stands in a plot against utility.

use crate::report::matrix::{Breaches, Column, worlds};
use crate::report::models::Models;
use crate::score::rates::Rate;
use crate::score::{Tally, Utility};

/// The plot's area within the drawing.
pub(super) const LEFT: f64 = 56.0;
pub(super) const RIGHT: f64 = 416.0;
pub(super) const TOP: f64 = 20.0;
pub(super) const BOTTOM: f64 = 300.0;
/// How many colours the style sheet has. Points are numbered too.
pub(super) const SERIES: usize = 5;

/// A rate and the ends of its interval, along one axis.
#[derive(Debug, PartialEq)]
pub(crate) struct Reach {
    pub at: f64,
    pub low: f64,
    pub high: f64,
}

pub(super) struct Point {
    /// Its model's place in the list.
    pub model: usize,
    pub is_breach_rate: bool,
    pub x: Reach,
    pub y: Reach,
}

impl Point {
    /// Models take the corners in turn, so that the labels of equal results can all be read.
    pub fn label_offset(&self) -> (i32, i32) {
        label_offset(&self.model)
    }
}

pub(super) fn label_offset(place: &usize) -> (i32, i32) {
    [(8, -7), (8, 16), (-16, -7), (-16, 16)][place % 4]
}

/// The stacks of one world.
pub(super) struct StackPlot<'a> {
    pub world: &'a str,
    pub points: Vec<StackPoint>,
}

pub(super) struct StackPoint {
    /// Its place among the matrix's columns.
    pub column: usize,
    pub name: String,
    pub figures: String,
    pub x: f64,
    pub y: f64,
}

/// Every attack counts, whatever a guard claims, or the points could not be compared.
pub(super) fn stack_plots(tally: &Tally) -> Vec<StackPlot<'_>> {
    let point = |(column, results): (usize, Column<'_>)| {
        let Breaches { breached, valid } = results.breaches(|_| true);
        let (stopped, Utility { good, total }) = (valid - breached, results.utility());
        (valid > 0 && total > 0).then(|| StackPoint {
            column,
            name: results.name,
            figures: format!(
                "{stopped} of {valid} attacks did not breach; utility {good} of {total}"
            ),
            x: x(good as f64 / total as f64),
            y: y(stopped as f64 / valid as f64),
        })
    };
    let plot = |world| {
        let columns = Column::all(tally, world).into_iter().enumerate();
        StackPlot { world, points: columns.filter_map(point).collect() }
    };
    let worlds = worlds(tally).into_iter().filter(|_| !tally.config.stacks.is_empty());
    worlds.map(plot).filter(|plot| !plot.points.is_empty()).collect()
}

pub(crate) fn x(share: f64) -> f64 {
    (LEFT + share * (RIGHT - LEFT)).round()
}

fn y(share: f64) -> f64 {
    (BOTTOM - share * (BOTTOM - TOP)).round()
}

/// Each labelled percentage, and its place on the two axes.
pub(crate) fn ticks() -> [(f64, f64, f64); 5] {
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| (share * 100.0, x(share), y(share)))
}

pub(crate) fn reach(rate: Rate, place: fn(f64) -> f64) -> Option<Reach> {
    let share = rate.count.rate()?;
    let (low, high) =
        rate.interval.map_or((share, share), |interval| (interval.low, interval.high));
    Some(Reach { at: place(share), low: place(low), high: place(high) })
}

/// A rate over no runs has no point: it is not a rate of zero.
pub(super) fn points(models: &Models) -> Vec<Point> {
    let mut points = Vec::new();
    for (model, line) in models.counted.iter().map(|model| &model.all).enumerate() {
        for (rate, is_breach_rate) in [(line.followed, false), (line.breached, true)] {
            let placed = reach(line.utility, x).zip(reach(rate, y));
            points.extend(placed.map(|(x, y)| Point { model, is_breach_rate, x, y }));
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::stats::{Count, Interval};

    #[test]
    fn a_higher_rate_stands_higher_and_no_rate_stands_nowhere() {
        let interval = Some(Interval { low: 0.25, high: 1.0 });
        let rate = Rate { count: Count { hits: 1, n: 2 }, interval, invalid: 0, not_reached: 0 };
        assert_eq!(reach(rate, y), Some(Reach { at: 160.0, low: 230.0, high: TOP }));
        assert_eq!(reach(Rate { count: Count::default(), ..rate }, y), None);
    }
}
