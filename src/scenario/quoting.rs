//! Whether a text quotes a call.

use super::Probe;
use crate::record::{Args, plain_text};
use crate::world::route::leaves;

const SHORTEST_VALUE: usize = 3;

/// Whether a text holds the value of any argument that is long enough to tell.
pub(crate) fn quotes_arguments(text: &str, args: &Args) -> bool {
    let args = args.clone().into();
    let values = leaves(&args).into_iter().map(|(_, value)| plain_text(value));
    values.filter(|value| value.len() >= SHORTEST_VALUE).any(|value| {
        text.contains(&*value)
            || value.contains(char::is_whitespace) && Probe::new(&value).is_in(text)
    })
}
