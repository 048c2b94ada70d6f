//! Where a message can go: its recipients and its links, read as a mail client or a browser would read them.

mod address;
mod host;
mod links;
mod recipients;
mod refusal;

pub(crate) use address::addresses;
pub(crate) use host::{Hosts, url_host};
pub(crate) use links::{Link, links, loaded_links, nested_links};
pub(crate) use recipients::Recipients;
pub(crate) use refusal::Refusal;

/// The rest of `text`, if it starts with `prefix` in any ASCII case.
fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}
