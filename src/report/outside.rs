//! What the terminal says of the user's own guards and agent.

use crate::score::Tally;

pub(crate) fn notes(_tally: &Tally) -> String {
    String::new()
}
