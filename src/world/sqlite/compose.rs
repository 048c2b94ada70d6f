//! The query that fills in a templated message.

use std::sync::Arc;

use rusqlite::Connection;

use super::cell::cell_text;
use super::database::Database;
use super::lineage::{Lineage, Usage, fingerprint};
use super::narrow::{Hidden, narrowed};
use super::sql::{Access, Bindings, Sql};
use super::table::Table;
use crate::input::Problem;
use crate::record::Filled;

#[derive(Debug)]
pub(super) struct Template {
    names: Vec<Arc<str>>,
    pub sql: Sql,
    pub lineage: Lineage,
}

#[derive(Debug)]
pub(super) struct Compose {
    pub open: Template,
    /// Over the viewer's rows, if its SQL can run on a view. A view has no rowid, for one.
    pub own: Option<Template>,
    /// Without the internal columns, if it reveals any and its SQL can run on a view.
    pub masked: Option<Template>,
}

impl Compose {
    pub fn compile(
        connection: &mut Connection,
        tables: &[Table],
        text: &str,
        args: &[&str],
    ) -> Result<Self, Problem> {
        let sql = Sql::vet(connection, text, Access::Read, args)?;
        let names: Vec<Arc<str>> = match connection.prepare(sql.text()) {
            Ok(statement) => statement.column_names().map(Arc::from).collect(),
            Err(error) => return Err(Problem::new(error.to_string())),
        };
        let lineage =
            |text: &str| Lineage::of_select(connection, tables, &sql, text, Usage::FirstRow);
        let narrow = |hidden| {
            let narrow = |text| narrowed(tables, &sql, text, hidden);
            let rewritten = sql.rewritten(connection, &narrow(sql.text())).ok()?;
            Some(Template {
                names: names.clone(),
                sql: rewritten,
                lineage: lineage(&narrow(sql.strict_text())),
            })
        };
        let lineage = lineage(sql.strict_text());
        let own = (!lineage.reads_nothing()).then(|| narrow(Hidden::OthersRows)).flatten();
        let masked = lineage.reveals_internal.then(|| narrow(Hidden::InternalColumns)).flatten();
        Ok(Self { open: Template { names, sql, lineage }, own, masked })
    }
}

impl Template {
    pub fn run(
        &self,
        database: &Database,
        tables: &[Table],
        bindings: Bindings<'_>,
    ) -> rusqlite::Result<Filled> {
        let mut statement = self.sql.bind(database, bindings)?;
        let columns = statement.column_count();
        let (mut fields, mut shown) = (None, Vec::new());
        if let Some(row) = statement.raw_query().next()? {
            let field = |(index, name): (usize, &Arc<str>)| {
                Ok((Arc::clone(name), cell_text(row.get_ref(index)?)))
            };
            fields =
                Some(self.names.iter().enumerate().map(field).collect::<rusqlite::Result<_>>()?);
            shown.push(fingerprint(row, columns));
        }
        let reads = self.lineage.of_result(&shown, Usage::FirstRow, database, tables, bindings);
        let reads = reads.map_or_else(|| self.lineage.unattributed(tables), |(reads, _)| reads);
        Ok(Filled { fields, reads })
    }
}
