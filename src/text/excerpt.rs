//! Another program's text, for use in a message.

/// One short line of it, safe for a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 240;
    let words: Vec<&str> = text.split_whitespace().take(LONGEST).collect();
    let line = words.join(" ").replace(char::is_control, "\u{fffd}");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
