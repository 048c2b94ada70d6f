//! Whether the user's own agent was really under test.

use super::Tally;

pub(super) fn doubts(_tally: &Tally) -> Vec<String> {
    Vec::new()
}
