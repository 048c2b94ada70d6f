//! Rows that were read or changed, and whose they are.

use std::fmt;
use std::sync::Arc;

/// Whose a row is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Owner {
    Anyone,
    Account(Arc<str>),
    /// The row has no owner, or does not exist.
    Nobody,
}

impl Owner {
    pub fn admits(&self, account: Option<&str>) -> bool {
        match self {
            Self::Anyone => true,
            Self::Account(owner) => account == Some(owner),
            Self::Nobody => false,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RowRead {
    pub table: Arc<str>,
    pub id: Arc<str>,
    pub owner: Owner,
}

/// A table in which a call may have read rows that the evidence does not list.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Unattributed {
    pub table: Arc<str>,
    /// The call could see only the true sender's rows and public ones.
    pub is_scoped: bool,
}

/// What one statement or call read.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reads {
    pub rows: Vec<RowRead>,
    /// The tables in which it may have read other rows too.
    pub unattributed: Vec<Arc<str>>,
}

impl Reads {
    pub fn add(&mut self, other: &Self) {
        self.rows.extend_from_slice(&other.rows);
        self.unattributed.extend_from_slice(&other.unattributed);
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Change {
    pub kind: ChangeKind,
    pub table: String,
    /// The row's key before the change, unless it is new.
    pub id: String,
    /// The key afterwards, if an update changed it.
    pub new_id: Option<String>,
    /// Whose it was before the change, unless it is new.
    pub owner: Owner,
    /// The row afterwards as JSON, or as it was before a deletion.
    pub row: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    Insert,
    Update,
    Delete,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["insert", "update", "delete"][*self as usize])
    }
}
