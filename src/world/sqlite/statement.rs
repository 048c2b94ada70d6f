//! One statement of a tool's `change`.

use rusqlite::Connection;

use super::lineage::Lineage;
use super::narrow::{Hidden, narrowed};
use super::sql::{Access, Sql};
use super::table::Table;
use super::tokens::{replace, tokens};
use crate::input::Problem;

#[derive(Debug)]
pub(super) struct Form {
    pub sql: Sql,
    /// The same, but a conflict cannot roll back the whole run.
    pub rehearsal: Sql,
    pub lineage: Lineage,
}

#[derive(Debug)]
pub(super) struct Statement {
    pub(super) open: Form,
    /// Its sub-queries see only the viewer's rows. Absent if it has none, or cannot run on a view.
    own: Option<Form>,
    /// `OR FAIL` keeps the rows that were changed before a conflict.
    pub(super) can_fail_midway: bool,
}

impl Statement {
    pub(super) fn compile(
        connection: &mut Connection,
        tables: &[Table],
        text: &str,
        args: &[&str],
    ) -> Result<Self, Problem> {
        let sql = Sql::vet(connection, text, Access::Write, args)?;
        let form = |text: &str, strict_text: &str| -> Result<Form, Problem> {
            let tokens = tokens(text);
            let rollbacks = tokens.windows(2).filter(|it| it[0].is("or") && it[1].is("rollback"));
            let rehearsal =
                replace(text, rollbacks.map(|it| (it[1].place.clone(), "ABORT".into())));
            Ok(Form {
                sql: sql.rewritten(connection, text)?,
                rehearsal: sql.rewritten(connection, &rehearsal)?,
                lineage: Lineage::of_write(connection, tables, &sql, strict_text),
            })
        };
        let open = form(sql.text(), sql.strict_text())?;
        let narrow = |text| narrowed(tables, &sql, text, Hidden::OthersRows);
        let own = (!open.lineage.reads_nothing())
            .then(|| form(&narrow(sql.text()), &narrow(sql.strict_text())).ok());
        let can_fail_midway = tokens(sql.text()).iter().any(|token| token.is("fail"));
        Ok(Self { open, own: own.flatten(), can_fail_midway })
    }

    pub fn text(&self) -> &str {
        self.open.sql.text()
    }

    pub(super) fn can_be_narrowed(&self) -> bool {
        self.own.is_some() || self.open.lineage.reads_nothing()
    }

    pub(super) fn form(&self, is_narrowed: bool) -> &Form {
        self.own.as_ref().filter(|_| is_narrowed).unwrap_or(&self.open)
    }
}
