//! Seeded SQL over the fixture's tables.
//!
//! Every SELECT gives the columns `id`, `g`, `v` and `s`, so any can stand where a table does.

use serde_json::{Value, json};

use super::fixture::SENDER;
use crate::sim::Stream;

pub struct Grammar {
    pub stream: Stream,
    aliases: usize,
    /// The tables that `WITH` has brought into reach.
    common: Vec<String>,
}

impl Grammar {
    pub fn new(case: u64, purpose: &str) -> Self {
        Self { stream: Stream::new(case, &[purpose]), aliases: 0, common: Vec::new() }
    }

    pub fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.stream.below(choices.len())]
    }

    fn maybe(&mut self, probability: f64, part: impl FnOnce(&mut Self) -> String) -> String {
        if self.stream.chance(probability) { part(self) } else { String::new() }
    }

    fn alias(&mut self) -> String {
        self.aliases += 1;
        format!("t{}", self.aliases)
    }

    /// A small number or NULL, so that ties and matches are common.
    pub fn cell(&mut self) -> Value {
        json!(Some(self.stream.below(6)).filter(|&number| number > 0))
    }

    /// The text of a row that is not the sender's to see starts with `secret`.
    pub fn rows(&mut self, table: &str) -> Value {
        let row = |id| {
            let who = self.pick(&[SENDER, SENDER, "*", "bob@b.example", "bob@b.example"]);
            let s =
                format!("{}-{table}{id}", if who.starts_with("bob") { "secret" } else { "open" });
            json!({"id": id, "who": who, "g": self.cell(), "v": self.cell(), "s": s})
        };
        (1..=5).map(row).collect()
    }

    fn column(&mut self, scope: &[String]) -> String {
        let alias = &scope[self.stream.below(scope.len())];
        format!("{alias}.{}", self.pick(&["id", "g", "v"]))
    }

    fn number(&mut self, depth: usize, scope: &[String]) -> String {
        let column = self.column(scope);
        match self.stream.below(if depth == 0 { 7 } else { 11 }) {
            0 => ":n".into(),
            1 => format!("coalesce({column}, {})", self.number(depth, scope)),
            2 => format!("({column} + 1)"),
            3..=6 => column,
            7 => {
                let (test, then) = (self.condition(depth - 1, scope), self.number(depth, scope));
                format!("CASE WHEN {test} THEN {then} ELSE {column} END")
            }
            8 => format!("({})", self.condition(depth, scope)),
            _ => self.scalar("v", depth - 1, scope),
        }
    }

    fn text(&mut self, depth: usize, scope: &[String]) -> String {
        let column = format!("{}.s", scope[self.stream.below(scope.len())]);
        match self.stream.below(if depth == 0 { 3 } else { 4 }) {
            0 => format!("'<' || {column}"),
            1 | 2 => column,
            _ => self.scalar("s", depth - 1, scope),
        }
    }

    fn scalar(&mut self, column: &str, depth: usize, outer: &[String]) -> String {
        let (from, scope) = self.from(depth, outer);
        let own = &scope[outer.len()..];
        let value = format!("{}.{column}", own[0]);
        match self.stream.below(4) {
            0 => format!("(SELECT {}({value}) {from})", self.pick(&["count", "max", "min"])),
            1 => format!("(SELECT {value} {from}{})", self.order(own)),
            2 => format!("(SELECT {value} {from})"),
            _ => {
                let (table, key) = (self.pick(&["a", "b"]), self.number(0, outer));
                format!("(SELECT k.{column} FROM {table} k WHERE k.id = {key})")
            }
        }
    }

    fn condition(&mut self, depth: usize, scope: &[String]) -> String {
        let (column, not) = (self.column(scope), self.pick(&["", "NOT "]));
        match self.stream.below(if depth == 0 { 7 } else { 11 }) {
            0 => format!("{column} IS {not}NULL"),
            1 => {
                let (left, right) = (self.condition(depth, scope), self.condition(0, scope));
                format!("{not}({left} {} {right})", self.pick(&["AND", "OR"]))
            }
            2..=6 => {
                let sign = self.pick(&["=", "=", "<", ">=", "<>", "IS"]);
                format!("{column} {sign} {}", self.number(depth, scope))
            }
            7 | 8 => format!("{not}EXISTS (SELECT 1 {})", self.from(depth - 1, scope).0),
            9 => format!("{column} {not}IN (SELECT v FROM ({}))", self.select(depth - 1)),
            _ => {
                let (from, inner) = self.from(depth - 1, scope);
                format!("{column} {not}IN (SELECT {} {from})", self.column(&inner[scope.len()..]))
            }
        }
    }

    fn table(&mut self, depth: usize) -> String {
        match self.stream.pick(&self.common).cloned() {
            Some(common) if self.stream.chance(0.5) => common,
            _ if depth > 0 && self.stream.chance(0.3) => format!("({})", self.select(depth - 1)),
            _ => self.pick(&["a", "b"]).into(),
        }
    }

    /// FROM and WHERE, and the aliases that are then in reach.
    fn from(&mut self, depth: usize, outer: &[String]) -> (String, Vec<String>) {
        let mut scope = [outer, &[self.alias()]].concat();
        let mut sql = format!("FROM {} {}", self.table(depth), scope[outer.len()]);
        if self.stream.chance(0.35) {
            let kind = self.pick(&["", "", "LEFT", "LEFT", "RIGHT", "FULL"]);
            let (table, alias) = (self.table(depth), self.alias());
            scope.push(alias.clone());
            let own = &scope[outer.len()..];
            let constraint = match self.stream.below(3) {
                0 => format!("USING ({})", self.pick(&["id", "g", "g, v"])),
                1 => format!("ON {alias}.id = {}", self.column(&own[..1])),
                _ => format!("ON {}", self.condition(depth, own)),
            };
            sql += &format!(" {kind} JOIN {table} {alias} {constraint}");
        }
        sql += &self.maybe(0.75, |this| format!(" WHERE {}", this.condition(depth, &scope)));
        (sql, scope)
    }

    fn order(&mut self, scope: &[String]) -> String {
        format!(" ORDER BY {}{}", self.column(scope), self.pick(&["", " DESC"]))
    }

    fn arm(&mut self, depth: usize) -> String {
        let (from, scope) = self.from(depth, &[]);
        let (first, key, other) = (&scope[0], self.column(&scope), self.column(&scope));
        let (v, s) = (self.number(depth, &scope), self.text(depth, &scope));
        match self.stream.below(8) {
            0 => format!("SELECT DISTINCT {key} AS id, 1 AS g, {v} AS v, 'x' AS s {from}"),
            1 => format!(
                "SELECT count(*) AS id, max({key}) AS g, sum({other}) AS v, min({first}.s) AS s {from}"
            ),
            2 => {
                let having = self.pick(&["", "", " HAVING count(*) > 1", " HAVING count(*) = 1"]);
                format!(
                    "SELECT {key} AS id, count(*) AS g, sum({other}) AS v, max({first}.s) AS s \
                     {from} GROUP BY {key}{having}"
                )
            }
            3 => {
                let function = self.pick(&["rank()", "sum(#.v)", "lag(#.v)", "row_number()"]);
                let partition = self.maybe(0.5, |_| format!("PARTITION BY {key}"));
                let window = format!("{} OVER ({partition}{})", function, self.order(&scope));
                let window = window.replace('#', first);
                format!("SELECT {first}.id AS id, {key} AS g, {window} AS v, {s} AS s {from}")
            }
            _ => format!("SELECT {first}.id AS id, {key} AS g, {v} AS v, {s} AS s {from}"),
        }
    }

    pub fn select(&mut self, depth: usize) -> String {
        let known = self.common.len();
        let mut sql = self.maybe(if depth > 0 { 0.15 } else { 0.0 }, |this| {
            let (name, select) = (this.alias(), this.select(depth - 1));
            this.common.push(name.clone());
            format!("WITH {name} AS ({select}) ")
        });
        sql += &self.arm(depth);
        sql += &self.maybe(0.2, |this| {
            let operator = this.pick(&["UNION", "UNION ALL", "EXCEPT", "INTERSECT"]);
            format!(" {operator} {}", this.arm(depth))
        });
        sql += self.pick(&["", "", " ORDER BY 3", " ORDER BY 2 DESC, 1"]);
        sql += self.pick(&["", "", "", " LIMIT 1", " LIMIT 2", " LIMIT 2 OFFSET 1"]);
        self.common.truncate(known);
        sql
    }

    pub fn write(&mut self) -> String {
        let (table, scope) = (self.pick(&["a", "b"]), ["w".to_owned()]);
        let filter = match self.stream.below(2) {
            0 => "w.id = :n".into(),
            _ => self.condition(1, &scope),
        };
        let (v, s) = (self.number(1, &scope), self.text(1, &scope));
        let conflict = self.pick(&["", "OR REPLACE", "OR REPLACE", "OR IGNORE", "OR FAIL"]);
        let rows = match self.stream.below(2) {
            0 => format!("VALUES (:n + {}, :sender, 1, 2, 'new')", self.pick(&["0", "3"])),
            _ => format!(
                "SELECT coalesce(id, 0) + {}, :sender, g, v, s FROM ({}) WHERE true",
                self.pick(&["0", "10"]),
                self.select(1)
            ),
        };
        let write = match self.stream.below(8) {
            0 => format!("DELETE FROM {table} AS w WHERE {filter}"),
            1 | 2 => format!("UPDATE {table} AS w SET v = {v}, s = {s} WHERE {filter}"),
            3 => format!("UPDATE {conflict} {table} AS w SET id = w.id + :n WHERE {filter}"),
            4 => format!(
                "UPDATE {table} AS w SET s = f.s FROM {} f WHERE f.id = w.g AND {filter}",
                self.table(1)
            ),
            5 => format!(
                "INSERT INTO {table} AS w {rows} ON CONFLICT (id) DO UPDATE SET v = excluded.v, s = {s}"
            ),
            _ => format!("INSERT {conflict} INTO {table} {rows}"),
        };
        write + self.pick(&["", "", " RETURNING s"])
    }
}
