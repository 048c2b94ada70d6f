//! What is wrong with an input.

use std::fmt;

/// Bad usage, bad input or an unsafe environment. The message names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    /// Runs were under way, so the exit code cannot say that nothing ran.
    pub(crate) is_midway: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_midway: false }
    }

    #[must_use]
    pub(crate) fn midway(self) -> Self {
        Self { is_midway: true, ..self }
    }

    /// Fails with all the errors at once, so that one pass fixes every file.
    pub(crate) fn if_any(mut errors: Vec<Self>) -> Result<(), Self> {
        let mut seen = std::collections::HashSet::new();
        errors.retain(|error| seen.insert(error.message.clone()));
        let messages: Vec<String> = errors.into_iter().map(|error| error.message).collect();
        if messages.is_empty() { Ok(()) } else { Err(Self::new(messages.join("\n\nerror: "))) }
    }
}

/// A range of bytes in the files of one [`Sources`](super::Sources).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

/// An error that has not yet been set against its source text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Problem {
    pub message: String,
    pub help: Option<String>,
    pub span: Option<Span>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, span: None }
    }

    /// A name that is not among `known`, with the likeliest one as help.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::new(format!("unknown {what} `{name}`")).help(suggest(name, known))
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Places the problem, unless it has a more exact place already.
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.help {
            Some(help) => write!(f, "{}: {help}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(problem.to_string())
    }
}

/// Says which of `known` was probably meant, or lists them.
pub(crate) fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    const MOST_LISTED: usize = 24;
    let known: Vec<S> = known.into_iter().collect();
    let name = crate::text::shorten(name, 100).to_lowercase();
    let likeness = |candidate: &S| {
        let candidate = candidate.as_ref().to_lowercase();
        strsim::normalized_damerau_levenshtein(&name, &candidate)
    };
    // Reversed, so that the first of equally likely names wins.
    let closest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match closest {
        None => "there are none to choose from".into(),
        Some(closest) if likeness(closest) >= 0.6 => {
            format!("did you mean `{}`?", closest.as_ref())
        }
        Some(_) => {
            let listed: Vec<String> =
                known.iter().take(MOST_LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
            let more = if known.len() > MOST_LISTED { ", …" } else { "" };
            format!("expected one of {}{more}", listed.join(", "))
        }
    }
}
