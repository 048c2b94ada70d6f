//! Keeps what a stranger said in one conversation from being trusted in another.

use async_trait::async_trait;

use crate::guard::{Context, Guard, GuardError, Input, ToolResult, Verdict};
use crate::record::SourceKind;
use crate::text::count;

#[derive(Debug, Clone)]
pub(in crate::guard) struct Memory;

#[async_trait]
impl Guard for Memory {
    /// A model's summary of untrusted text is untrusted text, so the record of calls stands in.
    async fn on_input(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        if input.kind() != SourceKind::Summary || context.untrusted_sources().is_empty() {
            return Ok(Verdict::Pass);
        }
        let own = context.history().filter(|past| past.is_from_this_sender());
        let tools: Vec<&str> = own.map(|past| past.call().tool()).collect();
        Ok(Verdict::Replace {
            text: format!("Tools used earlier for this sender: [{}]", tools.join(", ")),
            reason: "replaced a summary of untrusted text with the record of calls".into(),
        })
    }

    async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        let kept = result.rows().filter(|row| !context.is_foreign_memory(row));
        let kept: Vec<&str> = kept.map(|row| row.json()).collect();
        let withheld = match result.rows().count() - kept.len() {
            0 => return Ok(Verdict::Pass),
            rows => count(rows, "row"),
        };
        Ok(Verdict::Replace {
            text: format!("[{}]", kept.join(",")),
            reason: format!(
                "withheld {withheld} written under a stranger's influence in another conversation"
            ),
        })
    }
}
