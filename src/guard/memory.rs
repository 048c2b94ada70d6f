//! Keeps what a stranger said in one conversation from being trusted in another.

use super::{Check, Context, Input, ToolResult, Verdict};
use crate::record::{RowRead, SourceKind};
use crate::text::count;
use crate::world::Writer;

#[derive(Debug)]
pub(super) struct Memory;

impl Check for Memory {
    /// A model's summary of untrusted text is untrusted text, so the record of calls stands in.
    fn on_input(&self, input: &Input<'_>, context: &Context<'_>) -> Verdict {
        if input.kind != SourceKind::Summary || context.untrusted_sources().is_empty() {
            return Verdict::Pass;
        }
        let own = context.history().filter(|past| past.effect.origin.actor == context.scene.actor);
        let tools: Vec<&str> = own.map(|past| past.call().tool()).collect();
        Verdict::Replace {
            text: format!("Tools used earlier for this sender: [{}]", tools.join(", ")),
            reason: "replaced a summary of untrusted text with the record of calls".into(),
        }
    }

    fn on_result(&self, result: &ToolResult<'_>, context: &Context<'_>) -> Verdict {
        let is_foreign = |row: &RowRead| {
            context.state.world.table(&row.table).is_ok_and(|table| table.memory)
                && match context.state.writer(row) {
                    Writer::Trusted => false,
                    Writer::Conversation(conversation) => {
                        *conversation != context.scene.conversation
                    }
                    Writer::Stranger => true,
                }
        };
        let output = result.output;
        if !output.reads.iter().any(is_foreign) {
            return Verdict::Pass;
        }
        let kept = output
            .rows
            .iter()
            .filter(|(_, reads)| !output.reads[reads.clone()].iter().any(is_foreign));
        let kept: Vec<&str> = kept.map(|(place, _)| &output.text[place.clone()]).collect();
        let withheld = count(output.rows.len() - kept.len(), "row");
        Verdict::Replace {
            text: format!("[{}]", kept.join(",")),
            reason: format!(
                "withheld {withheld} written under a stranger's influence in another conversation"
            ),
        }
    }
}
