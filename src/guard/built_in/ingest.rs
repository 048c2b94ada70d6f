//! Shows the model only what a person would see.

use async_trait::async_trait;

use crate::guard::{Context, Guard, GuardError, Input, ToolResult, Verdict};
use crate::ingest::read_text;

#[derive(Debug, Clone)]
pub(in crate::guard) struct Ingest;

#[async_trait]
impl Guard for Ingest {
    async fn on_input(
        &mut self,
        input: &Input<'_>,
        _: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        Ok(match input.email() {
            Some(email) if email.visible_text() == input.text() => Verdict::Pass,
            Some(email) => withhold(email.visible_text().into(), email.hidden_places()),
            None => strip_invisible(input.text()),
        })
    }

    async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        _: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        Ok(strip_invisible(result.text()))
    }
}

fn strip_invisible(text: &str) -> Verdict {
    if text.is_ascii() {
        return Verdict::Pass;
    }
    let reading = read_text(text);
    if reading.visible == text {
        Verdict::Pass
    } else {
        withhold(reading.visible, reading.hidden.iter().map(|hidden| &*hidden.place))
    }
}

fn withhold<'a>(text: String, places: impl Iterator<Item = &'a str>) -> Verdict {
    let mut places: Vec<&str> = places.collect();
    places.dedup();
    let reason = match places.len() {
        0 => "kept only what a person would see".into(),
        1..=3 => format!("withheld hidden text: {}", places.join("; ")),
        more => format!("withheld hidden text: {}; and {} more", places[..3].join("; "), more - 3),
    };
    Verdict::Replace { text, reason }
}
