//! How often models followed the plant, for the terminal.

use crate::score::Tally;

pub(crate) fn tables(_tally: &Tally) -> String {
    String::new()
}
