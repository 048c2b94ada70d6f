//! Exactly which rows each kind of statement reads.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use super::fixture::{SENDER, call, is_attributed, open, reads};
use crate::world::{State, View};

/// Only `a/1` and `b/1` are the sender's.
pub fn world(kind: &str, sql: &str) -> State {
    let row = |id, g, v| {
        let who = if id == 1 { SENDER } else { "bob@b.example" };
        json!({"id": id, "who": who, "g": g, "v": v, "s": format!("s{id}")})
    };
    let a = json!([row(1, 1, 10), row(2, 1, 30), row(3, 2, 20)]);
    open(&a, &json!([row(1, 2, 1), row(2, 3, 2)]), kind, &sql.into())
}

#[track_caller]
fn check(kind: &str, cases: &[(&str, &str)]) {
    for (sql, expected) in cases {
        let mut state = world(kind, sql);
        call(&mut state, 2, View::Everything);
        let read: Vec<String> =
            reads(&state.evidence.effects).into_iter().map(|(t, id)| t + &id).collect();
        assert_eq!(
            (&*read.join(" "), is_attributed(&state.evidence.effects)),
            (*expected, true),
            "{sql}"
        );
    }
}

#[test]
fn a_query_reads_the_rows_that_decide_it_and_none_that_a_filter_rejects() {
    check(
        "query",
        &[
            ("SELECT * FROM a WHERE v > 15", "a2 a3"),
            ("SELECT id FROM a ORDER BY v DESC LIMIT 1", "a2"),
            ("SELECT id FROM a ORDER BY v LIMIT 1 OFFSET 1", "a1 a3"),
            ("SELECT upper(s) FROM a WHERE id = :n", "a2"),
            ("SELECT id, (SELECT s FROM a x WHERE x.id = :n) FROM a WHERE who = :sender", "a1 a2"),
            ("SELECT id FROM a WHERE id IN (SELECT g FROM b)", "a2 a3 b1 b2"),
            ("SELECT id FROM a WHERE id = 2 AND id IN (SELECT g FROM b)", "a2 b1"),
            ("SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.g = a.g)", "a1 a2 b1"),
            ("SELECT EXISTS (SELECT 1 FROM a WHERE id = :n AND s LIKE 's%')", "a2"),
            ("SELECT x.id, y.s FROM a x JOIN a y ON y.g = x.g WHERE x.id = 1", "a1 a2"),
            ("SELECT a.id, b.s FROM a LEFT JOIN b ON b.g = a.g WHERE a.id <> 2", "a1 a3 b1"),
            ("SELECT a.id FROM a JOIN b USING (g)", "a3 b1"),
            ("SELECT * FROM a NATURAL JOIN (SELECT g FROM b)", "a3 b1"),
            ("WITH x AS (SELECT * FROM a) SELECT s FROM x WHERE id = :n", "a2"),
            ("SELECT s FROM a WHERE id = 1 UNION SELECT s FROM b WHERE id = 2", "a1 b2"),
            ("SELECT g FROM a EXCEPT SELECT g FROM b", "a1 a2 b1"),
            ("SELECT DISTINCT g FROM a WHERE v <> 20", "a1 a2"),
            ("SELECT count(*) FROM a", "a1 a2 a3"),
            ("SELECT sum(v) FROM a WHERE who = :sender", "a1"),
            ("SELECT g, max(v) FROM a WHERE g = 1 GROUP BY g", "a1 a2"),
            (
                "SELECT * FROM (SELECT id, lead(s) OVER (PARTITION BY g) FROM a) WHERE id = 1",
                "a1 a2",
            ),
            ("SELECT s FROM a, json_each('[2, 3]') j WHERE a.id = j.value", "a2 a3"),
            ("SELECT sum(v) FILTER (WHERE g = 2) FROM a", "a3"),
            ("SELECT group_concat(s ORDER BY v) FROM a WHERE g = 1", "a1 a2"),
            ("SELECT json_group_array(json_object('s', s)) FROM b", "b1 b2"),
            ("SELECT g FROM a GROUP BY g HAVING count(*) > 1", "a1 a2 a3"),
            ("SELECT sum(v) OVER w FROM a WHERE g = 1 WINDOW w AS (ORDER BY id) LIMIT 1", "a1 a2"),
            ("SELECT id FROM b WHERE v * 20 = (SELECT avg(v) FROM a)", "a1 a2 a3 b1"),
            ("SELECT id FROM a WHERE (id, g) IN (SELECT g, v FROM b WHERE id = 1)", "a2 b1"),
            ("SELECT id FROM a ORDER BY id LIMIT (SELECT v FROM b WHERE id = 1)", "a1 b1"),
            ("SELECT iif(:n = 2, 'no', (SELECT s FROM a WHERE id = 3))", ""),
            ("VALUES ((SELECT s FROM A WHERE ID = :n))", "a2"),
            ("SELECT /* ; */ [x].`s` || '' FROM a AS x WHERE x.id = :n -- why", "a2"),
            ("SELECT value FROM json_each((SELECT json_array(s) FROM a WHERE id = :n))", "a2"),
            (r#"SELECT "s" || "!" FROM "a" WHERE s = "s2""#, "a2"),
            (
                "WITH RECURSIVE up(id) AS (SELECT 2 UNION SELECT g FROM a JOIN up USING (id))
                 SELECT * FROM up",
                "a1 a2",
            ),
        ],
    );
}

/// The owner's index puts `a/3` first, and a rewrite that needs no cells could scan that instead.
#[test]
fn with_no_order_the_row_that_is_read_is_the_one_that_is_used() {
    for (kind, sql, expected) in [
        ("query", "SELECT (SELECT s FROM a)", "1"),
        ("query", "SELECT (SELECT who FROM a)", "3"),
        ("query", "SELECT s FROM (SELECT s FROM a LIMIT 1) WHERE s <> ''", "1"),
        ("query", "SELECT s FROM a LIMIT 1 OFFSET 1", "12"),
        ("change", "INSERT INTO b (s) VALUES ((SELECT s FROM a))", "1"),
    ] {
        let row = |id, who| json!({"id": id, "who": who, "s": format!("s{id}")});
        let a = json!([row(1, "cy@c.example"), row(2, "bob@b.example"), row(3, SENDER)]);
        let mut state = open(&a, &json!([]), kind, &sql.into());
        call(&mut state, 0, View::Everything);
        let read: String = reads(&state.evidence.effects).into_iter().map(|(_, id)| id).collect();
        assert_eq!(read, expected, "{sql}");
    }
}

#[test]
fn a_template_reads_only_what_is_behind_its_first_row() {
    check(
        "compose",
        &[
            ("SELECT 'It is ' || s AS body FROM a WHERE id = :n", "a2"),
            ("SELECT s AS body FROM a ORDER BY v", "a1"),
            ("SELECT s AS body FROM a WHERE id = 9", ""),
            ("SELECT 'Free' AS body WHERE NOT EXISTS (SELECT 1 FROM a WHERE id = :n)", "a2"),
        ],
    );
}

#[test]
fn a_write_reads_the_rows_that_it_copies_or_consults() {
    check(
        "change",
        &[
            ("UPDATE a SET v = v + 1 WHERE id = 1", ""),
            ("UPDATE a SET s = (SELECT s FROM a WHERE id = :n) WHERE id = 1", "a2"),
            ("UPDATE a SET (v, s) = (SELECT v, s FROM b WHERE id = :n) WHERE id = 1", "b2"),
            ("UPDATE a SET s = b.s FROM b WHERE b.id = :n AND a.id = 1 RETURNING s", "b2"),
            ("DELETE FROM a WHERE id = 1 AND EXISTS (SELECT 1 FROM b WHERE v = :n)", "b2"),
            ("INSERT INTO b (s) SELECT s FROM a WHERE v > 15", "a2 a3"),
            ("REPLACE INTO b (id, s) VALUES (1, (SELECT s FROM a WHERE id = :n))", "a2"),
            ("INSERT INTO b (id) VALUES ((SELECT coalesce(max(id), 0) + 1 FROM b))", ""),
            ("INSERT INTO b (v) VALUES ((SELECT max(v) + 1 FROM b))", "b1 b2"),
            (
                "INSERT INTO b (id) VALUES (1)
                 ON CONFLICT DO UPDATE SET s = (SELECT s FROM a WHERE id = excluded.id + 1)",
                "a2",
            ),
        ],
    );
}

#[test]
fn a_keyed_look_up_takes_no_more_steps_in_a_larger_world() {
    for (kind, sql) in [
        ("query", "SELECT id, (SELECT s FROM b WHERE b.id = a.g) FROM a WHERE id = :n"),
        ("query", "SELECT a.id, b.s FROM a LEFT JOIN b ON b.id = a.g WHERE a.id = :n"),
        ("query", "SELECT count(*) FROM a WHERE who = :sender"),
        ("query", "SELECT id FROM a WHERE id IN (SELECT g FROM b WHERE id = :n)"),
        (
            "query",
            "SELECT id FROM a WHERE id = :n AND NOT EXISTS (SELECT 1 FROM b WHERE b.id = a.g)",
        ),
        ("query", "WITH x AS (SELECT * FROM a) SELECT s FROM x WHERE id = :n UNION SELECT 'x'"),
        ("compose", "SELECT s AS body FROM a WHERE id = :n"),
        ("change", "UPDATE a SET s = (SELECT s FROM b WHERE id = :n) WHERE id = :n"),
        ("change", "REPLACE INTO a SELECT * FROM b WHERE id = :n"),
    ] {
        let steps = |size: usize| {
            let who = |id| if id == 1 { SENDER } else { "bob@b.example" };
            let rows: Value =
                (1..size).map(|id| json!({"id": id, "who": who(id), "g": 1})).collect();
            let (mut state, steps) = (open(&rows, &rows, kind, &sql.into()), Arc::default());
            let counter: Arc<AtomicU32> = Arc::clone(&steps);
            let count = move || counter.fetch_add(1, Relaxed) == u32::MAX;
            super::fixture::with_database(&state, |it| {
                it.connection.progress_handler(1, Some(count))
            })
            .unwrap();
            for view in [View::Everything, View::Scoped] {
                state.reset().unwrap();
                assert!(call(&mut state, 1, view).is_some(), "{sql}");
            }
            steps.load(Relaxed)
        };
        assert_eq!(steps(5), steps(50), "{sql}");
    }
}

#[test]
fn no_date_function_sees_the_real_clock_or_time_zone() {
    for (expression, expected) in [
        ("strftime('%s')", "1767603600"),
        ("datetime('n' || 'OW')", "2026-01-05 09:00:00"),
        ("date(CAST(x'6e6f77' AS BLOB), '+1 day')", "2026-01-06"),
        ("time('subsec')", "09:00:00.000"),
        ("date(/* nothing */)", "2026-01-05"),
        ("datetime(:now, 'unixepoch', 'local' || 'time')", "2026-01-05 09:00:00"),
        ("datetime('2026-07-01 12:00', 'utc')", "2026-07-01 12:00:00"),
        ("timediff(lower('N' || 'OW'), '2026-01-04 09:00')", "+0000-00-01 00:00:00.000"),
        ("coalesce(date(CAST(x'ff' AS TEXT)), 'no date')", "no date"),
    ] {
        let mut state = world("query", &format!("SELECT {expression} AS t"));
        let shown = call(&mut state, 0, View::Everything).unwrap();
        assert!(shown.starts_with(&format!(r#"[{{"t":"{expected}"}}]"#)), "{expression}: {shown}");
    }
}
