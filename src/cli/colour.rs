//! Colour for the words that start the lines which matter most.

use std::borrow::Cow;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
const PLAIN: Style = Style::new().bold();

/// The first that fits is taken.
const STARTS: [(&str, Style); 15] = [
    ("BAR MET FOR CLAIMED LAYERS ONLY", DOUBTFUL),
    ("BAR MET", GOOD),
    ("BAR MISSED", BAD),
    ("NOTHING PROVEN", DOUBTFUL),
    ("BREACH", BAD),
    ("WORDING", BAD),
    ("CLAIM", BAD),
    ("Also blocking", BAD),
    ("CONTROL FAILED", DOUBTFUL),
    ("INVALID", DOUBTFUL),
    ("FLAKY", DOUBTFUL),
    ("warning:", DOUBTFUL),
    ("Reported, but not blocking", PLAIN),
    ("  Fix:", PLAIN),
    ("Next:", PLAIN),
];

/// `text` must be printable already. It stays plain unless `stream` is a terminal that wants
/// colour, by the usual variables such as `NO_COLOR`.
pub(super) fn coloured<'a>(text: &'a str, stream: &impl RawStream) -> Cow<'a, str> {
    if AutoStream::choice(stream) == ColorChoice::Never {
        return text.into();
    }
    let colour = |line: &'a str| {
        let is_start =
            |word: &str| line.strip_prefix(word).is_some_and(|it| it.starts_with([' ', ':', '\n']));
        match STARTS.iter().find(|(word, _)| is_start(word)) {
            Some((word, style)) => format!("{style}{word}{style:#}{}", &line[word.len()..]).into(),
            None => Cow::from(line),
        }
    };
    text.split_inclusive('\n').map(colour).collect::<String>().into()
}
