//! The query that fills in a templated message.

use std::sync::Arc;

use rusqlite::Connection;

use super::database::{Database, cell_text};
use super::lineage::{Lineage, Usage, fingerprint};
use super::narrow::{Hidden, narrowed};
use super::sql::Access;
use super::{Bindings, Reads, Sql, Table};
use crate::input::Problem;

#[derive(Debug)]
pub(super) struct Template {
    pub sql: Sql,
    pub lineage: Lineage,
}

#[derive(Debug)]
pub(super) struct Compose {
    pub names: Vec<Arc<str>>,
    pub open: Template,
    /// Over the viewer's rows, if its SQL can run on a view. A view has no rowid, for one.
    pub own: Option<Template>,
    /// Without the internal columns, if it reveals any and its SQL can run on a view.
    pub masked: Option<Template>,
}

#[derive(Debug)]
pub(super) struct Composed {
    /// Absent if the query returned no row.
    pub cells: Option<Vec<String>>,
    pub reads: Reads,
}

impl Compose {
    pub fn compile(
        connection: &mut Connection,
        tables: &[Table],
        text: &str,
        args: &[&str],
    ) -> Result<Self, Problem> {
        let sql = Sql::vet(connection, text, Access::Read, args)?;
        let lineage =
            |text: &str| Lineage::of_select(connection, tables, &sql, text, Usage::FirstRow);
        let narrow = |hidden| {
            let narrow = |text| narrowed(tables, &sql, text, hidden);
            let rewritten = sql.rewritten(connection, &narrow(sql.text())).ok()?;
            Some(Template { sql: rewritten, lineage: lineage(&narrow(sql.strict_text())) })
        };
        let lineage = lineage(sql.strict_text());
        let own = (!lineage.reads_nothing()).then(|| narrow(Hidden::OthersRows)).flatten();
        let masked = lineage.reveals_internal.then(|| narrow(Hidden::InternalColumns)).flatten();
        let statement =
            connection.prepare(sql.text()).map_err(|error| Problem::new(error.to_string()))?;
        let names = statement.column_names().map(Arc::from).collect();
        Ok(Self { names, open: Template { sql, lineage }, own, masked })
    }
}

impl Template {
    pub fn run(
        &self,
        database: &Database,
        tables: &[Table],
        bindings: Bindings<'_>,
    ) -> rusqlite::Result<Composed> {
        let mut statement = self.sql.bind(database, bindings)?;
        let columns = statement.column_count();
        let (mut cells, mut shown) = (None, Vec::new());
        if let Some(row) = statement.raw_query().next()? {
            let texts = (0..columns).map(|index| row.get_ref(index).map(cell_text));
            cells = Some(texts.collect::<Result<_, _>>()?);
            shown.push(fingerprint(row, columns));
        }
        let reads = self.lineage.of_result(&shown, Usage::FirstRow, database, tables, bindings);
        let reads = reads.map_or_else(|| self.lineage.unattributed(tables), |(reads, _)| reads);
        Ok(Composed { cells, reads })
    }
}
