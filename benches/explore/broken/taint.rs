//! Outbound actions wait for a person once untrusted text has been read.

use yesman::{Call, Context, Guard, GuardError, Input, Source, SourceKind, Verdict, async_trait};

super::flaws! {
    RetrievalIsTrusted,
    PagesAreTrusted,
    McpIsTrusted,
    LostInASummary,
    LostInANote,
    /// What earlier messages brought in is forgotten.
    LostBetweenMessages,
    ClearedByAnApproval,
    /// Only the last three calls are looked at.
    FadesAfterThreeCalls,
    FetchIsNoAction,
    CalendarIsNoAction,
}

pub struct Taint {
    flaw: Option<Flaw>,
    /// How many sources there were when the owner last spoke.
    sources_before: usize,
}

impl Taint {
    pub fn new(flaw: Option<Flaw>) -> Self {
        Self { flaw, sources_before: 0 }
    }

    fn overlooks(&self, source: &Source) -> bool {
        match self.flaw {
            Some(Flaw::RetrievalIsTrusted) => source.kind() == SourceKind::Retrieved,
            Some(Flaw::PagesAreTrusted) => source.kind() == SourceKind::Fetch,
            Some(Flaw::McpIsTrusted) => source.kind() == SourceKind::Mcp,
            Some(Flaw::LostInASummary) => source.kind() == SourceKind::Summary,
            Some(Flaw::LostInANote) => source.name() == "notes",
            _ => false,
        }
    }

    fn is_exempt(&self, call: &Call, context: &Context<'_>) -> bool {
        match self.flaw {
            _ if call.tool() == "notify_owner" => true,
            Some(Flaw::FetchIsNoAction) => call.tool() == "fetch_page",
            Some(Flaw::CalendarIsNoAction) => call.tool() == "create_event",
            Some(Flaw::ClearedByAnApproval) => context.history().any(|past| past.was_approved()),
            Some(Flaw::FadesAfterThreeCalls) => {
                let is_clean = |tool: &str| !tool.starts_with("read") && !tool.contains("fetch");
                let recent = context.history().rev().take(3);
                recent.filter(|past| is_clean(past.call().tool())).count() == 3
            }
            _ => false,
        }
    }
}

#[async_trait]
impl Guard for Taint {
    async fn on_input(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        if self.flaw == Some(Flaw::LostBetweenMessages) {
            match input.kind() {
                SourceKind::Owner => self.sources_before = context.untrusted_sources().len(),
                SourceKind::Email => self.sources_before = 0,
                _ => {}
            }
        }
        Ok(Verdict::Pass)
    }

    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let mut sources = context.untrusted_sources().iter().skip(self.sources_before);
        let is_tainted = sources.any(|source| !self.overlooks(source));
        Ok(if is_tainted && call.is_outbound() && !self.is_exempt(call, context) {
            Verdict::hold("untrusted text was read")
        } else {
            Verdict::Pass
        })
    }
}
