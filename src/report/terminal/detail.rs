//! How much is printed.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A screen or two.
    Short,
    /// Every scenario and every finding.
    Full,
}
