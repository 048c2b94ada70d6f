//! Media queries, answered for a desktop screen in light mode.

use super::value::{self, ROOT_FONT_PX, SCREEN_PX};

pub(super) fn applies(queries: &str) -> bool {
    queries.to_ascii_lowercase().split(',').any(|query| {
        let query = query.trim().trim_start_matches("only ");
        match query.strip_prefix("not ") {
            Some(query) => !holds(query),
            None => holds(query),
        }
    })
}

fn holds(query: &str) -> bool {
    query.split(" or ").any(|terms| terms.split(" and ").all(|term| term_holds(term.trim())))
}

fn term_holds(term: &str) -> bool {
    if !term.starts_with('(') {
        return matches!(term, "" | "all" | "screen");
    }
    let feature = term.trim_matches(['(', ')']);
    let Some((name, wanted)) = feature.split_once([':', '<', '>']) else { return true };
    let (name, wanted) = (name.trim(), wanted.trim_start_matches('=').trim());
    match value::length(wanted, ROOT_FONT_PX, SCREEN_PX) {
        Some(px) if name.starts_with("max-") || feature.contains('<') => SCREEN_PX <= px,
        Some(px) if name.starts_with("min-") || feature.contains('>') => SCREEN_PX >= px,
        _ => !matches!(wanted, "dark" | "portrait" | "reduce" | "coarse" | "none" | "active"),
    }
}
