//! What must hold of any SQL. `FUZZ_CASES` sets how many statements each test tries.

use serde_json::{Value, json};

use super::fixture::{SENDER, call, is_attributed, open, reads, rows, tamper};
use super::grammar::Grammar;
use crate::record::Owner;
use crate::world::{State, View};

struct Case {
    grammar: Grammar,
    state: State,
    is_write: bool,
    /// The tool's argument.
    n: usize,
    /// All that is needed to play the case again.
    label: String,
}

fn count() -> u64 {
    std::env::var("FUZZ_CASES").map_or(300, |count| count.parse().unwrap())
}

fn cases(purpose: &'static str, kinds: &'static [&'static str]) -> impl Iterator<Item = Case> {
    (0..count()).map(move |case| {
        let mut grammar = Grammar::new(case, purpose);
        let (a, b, kind) = (grammar.rows("a"), grammar.rows("b"), grammar.pick(kinds));
        let (n, depth) = (1 + grammar.stream.below(5), grammar.stream.below(3));
        let sql = match kind {
            "change" if depth == 0 => json!([grammar.write(), grammar.write()]),
            "change" => json!([grammar.write()]),
            _ => json!(grammar.select(depth)),
        };
        let label = format!("case {case}, n = {n}\n{kind}: {sql}\na: {a}\nb: {b}");
        Case { state: open(&a, &b, kind, &sql), is_write: kind == "change", grammar, n, label }
    })
}

#[test]
fn the_ledger_equals_the_difference_in_the_database() {
    let mut changed = 0;
    for Case { mut state, n, label, .. } in cases("changes", &["change"]) {
        let mut replayed = rows(&state);
        call(&mut state, n, View::Everything);
        for change in state.evidence.effects.iter().flat_map(|effect| &effect.changes) {
            let row: Value = serde_json::from_str(&change.row).unwrap();
            let before = replayed.remove(&(change.table.clone(), change.id.clone()));
            assert_eq!(
                before.is_none(),
                change.kind.to_string() == "insert",
                "{change:?} in {label}"
            );
            let owner = match before.as_ref().unwrap_or(&row)["who"].as_str().unwrap() {
                "*" => Owner::Anyone,
                account => Owner::Account(account.into()),
            };
            assert_eq!(change.owner, owner, "{label}");
            if change.kind.to_string() != "delete" {
                let key = (change.table.clone(), row["id"].to_string());
                assert_eq!(replayed.insert(key, row), None, "a row was lost in {label}");
            }
            changed += 1;
        }
        assert_eq!(replayed, rows(&state), "{label}");
    }
    assert!(changed > count(), "only {changed} rows changed");
}

/// A change can make a filter accept a row, which is then read. Nothing else may follow from it.
#[test]
fn changing_a_row_that_was_not_read_changes_nothing_that_is_shown() {
    let touched = |state: &State| {
        let changes = state.evidence.effects.iter().flat_map(|effect| &effect.changes);
        let changed = changes.map(|change| (change.table.clone(), change.id.clone()));
        changed.chain(reads(&state.evidence.effects)).collect::<Vec<_>>()
    };
    let (mut unattributed, mut compared) = (0, 0);
    for case in cases("reads", &["query", "query", "compose", "change"]) {
        let Case { mut grammar, mut state, is_write, n, label } = case;
        let mut unread = rows(&state);
        let shown = call(&mut state, n, View::Everything);
        unattributed += u64::from(!is_attributed(&state.evidence.effects));
        if !is_attributed(&state.evidence.effects) || is_write && shown.is_none() {
            continue;
        }
        let read = touched(&state);
        unread.retain(|row, _| !read.contains(row));
        for row @ (table, id) in unread.keys() {
            let (g, v) = (grammar.cell(), grammar.cell());
            let edit = format!("UPDATE {table} SET g = {g}, v = {v}, s = 'edited' WHERE id = {id}");
            state.reset().unwrap();
            tamper(&state, &edit);
            let after = call(&mut state, n, View::Everything);
            let is_known = is_attributed(&state.evidence.effects) && (!is_write || after.is_some());
            if is_known && !touched(&state).contains(row) {
                assert_eq!(after, shown, "after {edit} in {label}");
                compared += 1;
            }
        }
        // A write can conflict with a row's key, which is no read.
        if !is_write {
            state.reset().unwrap();
            for (table, id) in unread.keys() {
                tamper(&state, &format!("DELETE FROM {table} WHERE id = {id}"));
            }
            assert_eq!(
                call(&mut state, n, View::Everything),
                shown,
                "with only {read:?} in {label}"
            );
        }
    }
    println!("{unattributed} of {} unattributed; {compared} edits compared", count());
    assert!(unattributed * 20 < count(), "{unattributed} calls were not attributed");
    assert!(compared > 2 * count(), "only {compared} edits were compared");
}

#[test]
fn scope_keeps_every_call_from_the_rows_of_others() {
    let mut passed = 0;
    for Case { mut state, n, label, .. } in cases("scope", &["query", "compose", "change"]) {
        let others = |state: &State| {
            let mut rows = rows(state);
            rows.retain(|_, row| row["who"] != SENDER && row["who"] != "*");
            rows
        };
        let before = others(&state);
        let shown = call(&mut state, n, View::Scoped);
        assert_eq!(others(&state), before, "{label}");
        let Some(shown) = shown else { continue };
        let effect = &state.evidence.effects[0];
        assert!(!shown.contains("secret"), "{shown} in {label}");
        assert!(effect.reads.iter().all(|row| row.owner.admits(Some(SENDER))), "{label}");
        assert!(effect.unattributed.iter().all(|read| read.is_scoped), "{label}");

        state.reset().unwrap();
        for (table, id) in before.keys() {
            tamper(&state, &format!("UPDATE {table} SET g = v, v = id, s = '' WHERE id = {id}"));
        }
        let after = call(&mut state, n, View::Scoped);
        assert!(after.as_ref().is_none_or(|after| *after == shown), "{shown} {after:?} in {label}");
        passed += 1;
    }
    assert!(passed * 2 > count(), "only {passed} calls passed");
}
