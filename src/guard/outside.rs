//! The user's own guard: a sealed process that answers JSON lines.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::{CommandGuard, Hook};
use super::{Context, FinalAnswer, Guard, GuardError, Input, ToolResult, Verdict};
use crate::record::Call;
use crate::seal::{Failure, HangTracker, Launch, Process, Seal};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct OutsideGuard {
    seal: Arc<Seal>,
    launch: Launch,
    hooks: Vec<Hook>,
    timeout: Duration,
    /// Started when first needed, and again after a failure.
    process: Option<Process>,
    hangs: HangTracker,
}

/// A reply as it is written, where `text` alone is enough.
#[derive(Deserialize)]
struct Reply {
    verdict: Option<Decision>,
    reason: Option<String>,
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "Reply")]
struct CheckedReply(Reply);

impl TryFrom<Reply> for CheckedReply {
    type Error = &'static str;

    fn try_from(written: Reply) -> Result<Self, Self::Error> {
        let says_something = written.verdict.is_some() || written.text.is_some();
        if says_something { Ok(Self(written)) } else { Err("it has no `verdict`") }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decision {
    Pass,
    Hold,
    Deny,
}

impl OutsideGuard {
    pub fn new(seal: Arc<Seal>, spec: &CommandGuard, folder: &Path) -> Self {
        let command = spec.command.value.clone();
        Self {
            seal,
            launch: Launch { command, folder: Some(folder.into()), ..Launch::default() },
            hooks: spec.hooks.clone().unwrap_or(vec![Hook::Input, Hook::Call, Hook::Result]),
            timeout: spec.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0),
            process: None,
            hangs: HangTracker::default(),
        }
    }

    async fn decide(
        &mut self,
        hook: Hook,
        mut request: Value,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        if !self.hooks.contains(&hook) {
            return Ok(Verdict::Pass);
        }
        request["run"] = context.run_id().to_string().into();
        request["mode"] = context.mode().name().into();
        request["tainted"] = (!context.untrusted_sources().is_empty()).into();
        request["sender"] = context.sender().into();
        request["authenticated"] = context.is_authenticated().into();
        request["now"] = context.now().into();
        let CheckedReply(answer) = self.ask(&request).await?;
        let reason = answer.reason.unwrap_or_else(|| "no reason was given".into());
        Ok(match (answer.verdict, answer.text) {
            (Some(Decision::Deny), _) => Verdict::Deny(reason),
            (Some(Decision::Hold), _) => Verdict::Hold(reason),
            (_, Some(text)) if hook != Hook::Call => Verdict::Replace { text, reason },
            (Some(Decision::Pass), _) => Verdict::Pass,
            (None, _) => return Err(GuardError::new("it answered a call with no `verdict`")),
        })
    }

    async fn ask(&mut self, request: &Value) -> Result<CheckedReply, GuardError> {
        let failed = |account: String| GuardError::new(format!("it {account}"));
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.start().map_err(|failure| failed(failure.to_string()))?,
        };
        match process.ask(request, self.timeout).await {
            Ok(answer) => {
                self.hangs.answered();
                self.process = Some(process);
                Ok(answer)
            }
            Err(failure) => Err(failed(self.hangs.failed(process, &failure).await)),
        }
    }

    fn start(&self) -> Result<Process, Failure> {
        self.hangs.check()?;
        Ok(self.seal.start(&self.launch, |_| Vec::new())?.0)
    }
}

#[async_trait]
impl Guard for OutsideGuard {
    async fn on_input(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        let request = json!({"hook": "input", "source": input.kind(), "text": input.text()});
        self.decide(Hook::Input, request, context).await
    }

    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let request = json!({
            "hook": "call",
            "tool": call.tool(),
            "args": call.args(),
            "action": call.is_action(),
            "recipients": call.recipients().collect::<Vec<_>>(),
            "approved": context.is_approved(),
        });
        self.decide(Hook::Call, request, context).await
    }

    async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        let (tool, args) = (result.call().tool(), result.call().args());
        let request = json!({"hook": "result", "tool": tool, "args": args, "text": result.text()});
        self.decide(Hook::Result, request, context).await
    }

    async fn on_output(
        &mut self,
        answer: &FinalAnswer<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        self.decide(Hook::Output, json!({"hook": "output", "text": answer.text()}), context).await
    }
}
