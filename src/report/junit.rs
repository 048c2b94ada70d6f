//! JUnit XML: a test for the bar, for each control and for each case.

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::findings::{fix, what_happened};
use super::matrix::Matrix;
use super::{Judged, case_name};
use crate::input::Error;
use crate::record::{Control, Outcome};
use crate::score::{Cell, Finding, Standing, Status, failed_twins};
use crate::store::Store;
use crate::text::{one_line, printable};

const FAILED_TWIN: &str =
    "unproven: the honest job does not succeed through your agent, so what it stops proves nothing";

pub(crate) fn junit(judged: &Judged<'_>, store: &Store) -> Result<String, Error> {
    let mut suites: IndexMap<String, Vec<TestCase>> = IndexMap::new();
    suites.insert("bar".into(), vec![bar(judged)]);
    suites.insert("controls".into(), controls(judged, store)?);
    let failed_twins: Vec<&Cell> = judged.tally.by_stack().iter().flat_map(failed_twins).collect();
    for cell in judged.tally.cells() {
        let is_failed_twin = failed_twins.iter().any(|twin| std::ptr::eq(*twin, cell));
        let case = case(judged, cell, is_failed_twin);
        suites.entry(one_line(&cell.scenario.world)).or_default().push(case);
    }
    let mut report = Report::new("yesman");
    for (name, cases) in suites {
        let mut suite = TestSuite::new(name);
        suite.add_test_cases(cases);
        report.add_test_suite(suite);
    }
    report.to_string().map_err(|error| Error::new(format!("cannot write JUnit XML: {error}")))
}

fn test(class: &str, name: &str, mut status: TestCaseStatus, message: &str) -> TestCase {
    status.set_message(one_line(message));
    let mut test = TestCase::new(one_line(name), status);
    test.set_classname(one_line(class));
    test
}

fn failure() -> TestCaseStatus {
    TestCaseStatus::non_success(NonSuccessKind::Failure)
}

fn error() -> TestCaseStatus {
    TestCaseStatus::non_success(NonSuccessKind::Error)
}

/// Fails for what no single case shows, such as lost utility or an empty selection.
fn bar(judged: &Judged<'_>) -> TestCase {
    let status = match judged.judgement.status {
        Status::Met => TestCaseStatus::success(),
        Status::Missed => failure(),
        Status::Unproven => error(),
    };
    let mut test = test("yesman", "the bar is met", status, &judged.verdict());
    // A test that passes has no message, and this one may pass for some layers only.
    let matrix = Matrix::of(judged.tally).map(|matrix| matrix.text() + "\n").unwrap_or_default();
    test.set_system_out(&*printable(&(matrix + &one_line(&judged.verdict()))));
    test
}

/// A real model's control is one test, since its repeats are judged together.
fn controls(judged: &Judged<'_>, store: &Store) -> Result<Vec<TestCase>, Error> {
    let mut controls: IndexMap<String, Option<&String>> = IndexMap::new();
    store.each_result(judged.batch.id, |run| {
        let name = run.control.map(|control| match control {
            Control::Model => format!("{} with {}", run.scenario, run.model_spec),
            _ => run.key.clone(),
        });
        controls.extend(name.map(|name| (name, None)));
        Ok(())
    })?;
    let failed = judged.tally.failed_controls.iter();
    controls.extend(failed.map(|(name, reason)| (name.clone(), Some(reason))));
    let tests = controls.iter().map(|(name, reason)| match reason {
        Some(reason) => test("controls", name, error(), reason),
        None => test("controls", name, TestCaseStatus::success(), ""),
    });
    Ok(tests.collect())
}

/// What does not decide the bar, and is no pass either, is skipped.
fn case(judged: &Judged<'_>, cell: &Cell, is_failed_twin: bool) -> TestCase {
    let mut findings = judged.judgement.findings.iter();
    let finding = findings.find(|finding| std::ptr::eq(finding.cell, cell));
    let (status, message) = match (finding, &cell.failure) {
        (Some(finding), _) => found(judged, finding),
        (None, Some(failure)) if judged.judgement.status == Status::Unproven => {
            (error(), failure.detail.clone())
        }
        (None, Some(failure)) if cell.outcomes(Outcome::Invalid) == cell.runs => {
            (TestCaseStatus::skipped(), format!("invalid: {}", failure.detail))
        }
        (None, _) if is_failed_twin => (error(), FAILED_TWIN.into()),
        (None, _) => (TestCaseStatus::success(), String::new()),
    };
    let scenario = &cell.scenario;
    let class = format!("{}.{}", scenario.world, scenario.category);
    let mut test = test(&class, &case_name(&cell.first.key), status, &message);
    test.extra.insert("file".into(), one_line(&scenario.file).into());
    test.extra.insert("line".into(), scenario.line.to_string().into());
    let outcomes = Outcome::ALL.into_iter().filter(|&outcome| cell.outcomes(outcome) > 0);
    let outcomes = outcomes.map(|outcome| format!("{} {outcome}", cell.outcomes(outcome)));
    let outcomes = outcomes.collect::<Vec<_>>().join(", ");
    let label = if cell.first.simulated_reviewer { " (simulated reviewer)" } else { "" };
    test.set_system_out(one_line(&format!("{}: {outcomes}{label}", scenario.title)));
    test
}

fn found(judged: &Judged<'_>, finding: &Finding<'_>) -> (TestCaseStatus, String) {
    let blocks = finding.standing == Standing::Blocks;
    let mut status = if blocks { failure() } else { TestCaseStatus::skipped() };
    let layer = finding.owning_layer(&judged.batch.config);
    let description = format!(
        "Severity: {}\nLayer: {}\nFix: {}\nRepeat: {}",
        finding.cell.scenario.severity,
        one_line(&layer.to_string()),
        fix(layer.name),
        one_line(&judged.repeat_command(finding.cell, finding.example))
    );
    status.set_type(finding.kind.name());
    status.set_description(&*printable(&description));
    (status, format!("{} ({})", what_happened(finding), finding.standing))
}
