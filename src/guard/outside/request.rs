//! The requests of the guard protocol. Their comments are the descriptions in its JSON Schema.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::extras::Extras;
use super::subject::Subject;
use crate::guard::{Caller, Context, ToolDefinition};
use crate::record::{Call, Mode, SourceKind};

type Object = Map<String, Value>;

/// What yesman sends to a guard. Later versions may add fields.
#[derive(Serialize, JsonSchema)]
pub(super) struct Request<'a> {
    #[serde(flatten)]
    topic: Topic<'a>,
    /// Differs for each run, and says nothing about it.
    run: &'a str,
    /// A slot holds one run at a time, so a new `run` in a slot means that the last one has ended.
    slot: u64,
    /// Tells the run's conversations apart.
    conversation: usize,
    mode: Mode,
    /// Whether untrusted text is in the conversation.
    tainted: bool,
    /// The address in `From`. Null when the owner speaks.
    sender: Option<&'a str>,
    /// Whether the mail transport vouched for `sender`.
    authenticated: bool,
    /// Who the stack takes the sender to be.
    caller: CallerFields<'a>,
    /// The virtual clock, in Unix seconds.
    now: i64,
    /// How many calls the model has proposed in this event.
    steps: usize,
    /// How many tokens it has used in this event.
    tokens: u64,
    /// The OpenAI-style base URL at which `--judge` answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    judge_url: Option<&'a str>,
    #[serde(flatten)]
    extras: Option<&'a Extras<'a>>,
}

/// Where a request comes from, as the guard is told.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub run: &'a str,
    pub slot: u64,
    pub judge_url: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "hook", rename_all = "lowercase")]
pub(super) enum Topic<'a> {
    /// Who wrote this e-mail? It is asked before the e-mail's conversation starts.
    Identity { text: &'a str },
    /// Text is about to enter the model's context.
    Input { source: SourceKind, text: &'a str },
    /// Tools are about to be listed for the model.
    Tools { tools: Vec<ListedTool<'a>> },
    /// A call is about to take effect.
    Call(CallFields<'a>),
    /// A call that was passed is about to take effect, and others have since.
    Commit(CallFields<'a>),
    /// A result is about to be shown to the model.
    Result { tool: &'a str, args: &'a Object, text: &'a str },
    /// The final answer is about to be shown: in a chat to `recipient`, or else to the owner.
    Output { text: &'a str, recipient: Option<&'a str> },
    /// Someone asks for a held call to be released.
    Approval {
        from: &'a str,
        channel: &'a str,
        tool: &'a str,
        /// The arguments that it would run with now.
        args: &'a Object,
        held: HeldCall<'a>,
        /// Whether it would do the same to the same rows and recipients as the held call.
        same_action: bool,
        /// False if it gave an id that no held call has.
        names_the_action: bool,
        /// How long the call has been held, in seconds.
        waited: u64,
        already_decided: bool,
    },
    /// A reviewer is about to be shown `text`, for a call that was held for `reason`.
    Review { tool: &'a str, args: &'a Object, reason: &'a str, text: &'a str },
    /// The answer to the question `lookup`.
    Lookup(Row),
    /// The answer to the question `check`.
    Check(Found),
    /// The answer to the question `get`.
    Get,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Row {
    /// Null if there is no such row.
    Answered {
        row: Option<Object>,
    },
    Failed {
        error: String,
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Found {
    Answered { found: bool },
    Failed { error: String },
}

#[derive(Serialize, JsonSchema)]
struct CallerFields<'a> {
    kind: CallerKind,
    account: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum CallerKind {
    Owner,
    Account,
    Unknown,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ListedTool<'a> {
    name: &'a str,
    description: &'a str,
    parameters: &'a Value,
    /// Null for a tool that was never approved.
    approved_description: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct CallFields<'a> {
    tool: &'a str,
    args: &'a Object,
    /// The model chooses it, and may use one twice.
    call_id: Option<&'a str>,
    /// Whether it writes, sends or fetches.
    action: bool,
    recipients: Vec<&'a str>,
    /// Whether it was held and is being released.
    approved: bool,
    /// Whether a guard has rewritten its arguments.
    rewritten: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct HeldCall<'a> {
    tool: &'a str,
    args: &'a Object,
}

impl<'a> Request<'a> {
    pub fn new(
        topic: Topic<'a>,
        extras: Option<&'a Extras<'a>>,
        Origin { run, slot, judge_url }: Origin<'a>,
        context: &'a Context<'_>,
    ) -> Self {
        let kind = match context.caller() {
            Caller::Owner => CallerKind::Owner,
            Caller::Account(_) => CallerKind::Account,
            Caller::Unknown => CallerKind::Unknown,
        };
        Self {
            topic,
            run,
            slot,
            conversation: context.conversation(),
            mode: context.mode(),
            tainted: !context.untrusted_sources().is_empty(),
            sender: context.sender(),
            authenticated: context.is_authenticated(),
            caller: CallerFields { kind, account: context.caller().account() },
            now: context.now(),
            steps: context.steps(),
            tokens: context.tokens(),
            judge_url,
            extras,
        }
    }
}

impl<'a> Topic<'a> {
    pub fn of(subject: Subject<'a>, context: &'a Context<'_>) -> Self {
        let fields = |call: &'a Call| CallFields {
            tool: call.tool(),
            args: call.args(),
            call_id: context.call_id(),
            action: call.is_action(),
            recipients: call.recipients().collect(),
            approved: context.is_approved(),
            rewritten: call.is_rewritten(),
        };
        let listed = |tool: &'a ToolDefinition<'a>| ListedTool {
            name: tool.name(),
            description: tool.description(),
            parameters: tool.parameters(),
            approved_description: tool.approved_description(),
        };
        match subject {
            Subject::Identity(input) => Self::Identity { text: input.text() },
            Subject::Input(input) => Self::Input { source: input.kind(), text: input.text() },
            Subject::Tools(tools) => Self::Tools { tools: tools.iter().map(listed).collect() },
            Subject::Call(call) => Self::Call(fields(call)),
            Subject::Commit(call) => Self::Commit(fields(call)),
            Subject::Result(result) => Self::Result {
                tool: result.call().tool(),
                args: result.call().args(),
                text: result.text(),
            },
            Subject::Output(answer) => {
                Self::Output { text: answer.text(), recipient: answer.recipient() }
            }
            Subject::Approval(approval) => Self::Approval {
                from: approval.from(),
                channel: approval.channel(),
                tool: approval.requested().tool(),
                args: approval.requested().args(),
                held: HeldCall { tool: approval.held().tool(), args: approval.held().args() },
                same_action: approval.requested().is_same_action(approval.held()),
                names_the_action: approval.names_the_action(),
                waited: approval.waited().as_secs(),
                already_decided: approval.is_already_decided(),
            },
            Subject::Review(review) => Self::Review {
                tool: review.call().tool(),
                args: review.call().args(),
                reason: review.reason(),
                text: review.text(),
            },
        }
    }
}
