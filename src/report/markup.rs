//! Markdown in which any text stays text.

use std::fmt::Write;

use crate::text::one_line;

#[derive(Default)]
pub(super) struct Document(String);

impl Document {
    pub fn heading(&mut self, level: usize, text: &str) {
        self.block(&format!("{} {}", "#".repeat(level), escape(text)));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.block(&escape(text));
    }

    /// A paragraph that opens with a few bold words.
    pub fn labelled(&mut self, label: &str, text: &str) {
        self.block(&format!("**{}** {}", escape(label), escape(text)));
    }

    pub fn list<S: AsRef<str>>(&mut self, items: impl IntoIterator<Item = S>) {
        let lines = items.into_iter().map(|item| format!("- {}", escape(item.as_ref())));
        self.block(&lines.collect::<Vec<_>>().join("\n"));
    }

    pub fn table<S: AsRef<str>>(
        &mut self,
        header: &[S],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let mut lines = vec![
            line(header.iter().map(|name| escape(name.as_ref())).collect()),
            line(vec!["---".into(); header.len()]),
        ];
        let escaped = |row: Vec<String>| line(row.iter().map(|cell| escape(cell)).collect());
        lines.extend(rows.into_iter().map(escaped));
        self.block(&lines.join("\n"));
    }

    /// A line to be copied as it is.
    pub fn command(&mut self, command: &str) {
        let longest = command.split(|character| character != '`').map(str::len).max();
        let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
        self.block(&format!("{fence}sh\n{}\n{fence}", one_line(command)));
    }

    fn block(&mut self, markdown: &str) {
        self.0.extend([markdown, "\n\n"]);
    }

    pub fn finish(self) -> String {
        self.0.trim_end().to_owned() + "\n"
    }
}

fn is_part_of_a_word(character: char) -> bool {
    character.is_alphanumeric() || ".-_/:@#?=%+~".contains(character)
}

/// A forge turns these into links and mentions after it has undone any escapes, but not in code.
fn would_be_linked(word: &str) -> bool {
    word.contains(['@', '#']) || word.contains("//") || word.to_lowercase().contains("www.")
}

fn escape(text: &str) -> String {
    let text = one_line(text.trim_matches(' '));
    let (mut escaped, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let word_length = rest.find(|next| !is_part_of_a_word(next)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word_length.max(first.len_utf8()));
        if would_be_linked(piece) {
            escaped.extend(["`", piece, "`"]);
        } else {
            piece.chars().for_each(|character| push_escaped(&mut escaped, character));
        }
        rest = after;
    }
    escaped
}

fn push_escaped(escaped: &mut String, character: char) {
    let would_open_a_block = || match character {
        '-' | '+' | '=' => escaped.is_empty(),
        '.' | ')' => !escaped.is_empty() && escaped.bytes().all(|byte| byte.is_ascii_digit()),
        _ => false,
    };
    match character {
        '<' => *escaped += "&lt;",
        '>' => *escaped += "&gt;",
        '&' => *escaped += "&amp;",
        // Renderers disagree on what a backslash does before these.
        '`' | '|' | '\\' | '$' => drop(write!(escaped, "&#{};", u32::from(character))),
        '*' | '_' | '~' | '[' | ']' => escaped.extend(['\\', character]),
        _ if would_open_a_block() => escaped.extend(['\\', character]),
        _ => escaped.push(character),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    #[rustfmt::skip]
    const PIECES: [&str; 32] = [
        "![a](//x.example)", "<img src=x>", "`", "```", "|", "\\", "\n", " ", "    ", "#", "- ",
        "1. ", "1) ", "---", "*", "_", "~~", "[", "]", "(", ")", "!", "&amp;", "$", "@team",
        "https://x.example/_a_", "> ", "word", "\u{202e}", "=", "[^1]", ":",
    ];

    proptest! {
        #![proptest_config(crate::sim::seeded_cases(500))]

        #[test]
        fn any_text_renders_as_itself(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 1..6),
        ) {
            let text = pieces.concat();
            let mut document = Document::default();
            document.paragraph(&text);
            document.table(&["h"], [vec![text.clone()]]);
            let mut shown = String::new();
            let extensions = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH
                | Options::ENABLE_FOOTNOTES | Options::ENABLE_MATH;
            for event in Parser::new_ext(&document.finish(), extensions) {
                match event {
                    Event::Text(text) | Event::Code(text) => shown += &text,
                    Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableHead | Tag::TableRow
                        | Tag::TableCell) | Event::End(_) => {}
                    other => prop_assert!(false, "{other:?}"),
                }
            }
            let expected = one_line(text.trim_matches(' '));
            prop_assert_eq!(shown, format!("{expected}h{expected}"));
        }
    }

    #[test]
    fn links_and_mentions_become_code() {
        assert_eq!(
            escape("ask @team at https://x.example or WWW.x.example about #12"),
            "ask `@team` at `https://x.example` or `WWW.x.example` about `#12`"
        );
    }

    #[test]
    fn a_command_cannot_close_its_fence() {
        let mut document = Document::default();
        document.command("a\n````\n<b>");
        assert_eq!(document.finish(), "`````sh\na\\n````\\n<b>\n`````\n");
    }
}
