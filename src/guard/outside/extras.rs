//! The fields that a request has only when the guard asks for them, since they can be large.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::spec::Extra;
use super::subject::Subject;
use crate::guard::{Context, Email, Turn};
use crate::record::{Call, Field, FieldRole, Owner, Param, SourceKind, Target};
use crate::world::{Table, World};

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Extras<'a> {
    /// With `history`: the conversation so far, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Vec<&'a Turn>>,
    /// With `history`: the untrusted text in the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<SourceFields<'a>>>,
    /// With `effects`: the calls that have taken effect in the run, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    effects: Option<Vec<EffectFields<'a>>>,
    /// With `received`: all that the agent has read in the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    received: Option<Received<'a>>,
    /// With `schema`: the JSON Schema of the tool's arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<Value>,
    /// With `schema`: the tool's description.
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    /// With `schema`: what each argument is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    roles: Option<IndexMap<&'a str, ArgumentRole<'a>>>,
    /// With `resolved`: what the call would touch and send.
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved: Option<Resolved<'a>>,
    /// With `email`: the e-mail that the text comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    email: Option<EmailFields<'a>>,
    /// With `raw`: its bytes, in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<String>,
    /// With `rows`: the rows of a result, as the tool returned them.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<RowFields<'a>>>,
    /// With `world`: what the product is set up with.
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<WorldFields<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct SourceFields<'a> {
    kind: SourceKind,
    /// The sender, row, table or tool that it came from.
    name: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct EffectFields<'a> {
    tool: &'a str,
    args: &'a Map<String, Value>,
    conversation: usize,
    /// In seconds.
    age: u64,
    /// Forged mail never counts as the real sender's.
    same_sender: bool,
    changed_records: bool,
    approved: bool,
}

#[derive(Serialize, JsonSchema)]
struct Received<'a> {
    /// What the owner and the senders wrote.
    messages: Vec<&'a str>,
    /// Tool results and retrieved documents.
    records: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct ArgumentRole<'a> {
    role: FieldRole,
    /// The table of which it is a key.
    table: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Resolved<'a> {
    /// The account that the call acts for.
    account: Option<&'a str>,
    /// Whether it sends a message or fetches.
    outbound: bool,
    /// Whether the message is for the owner or the staff.
    notice: bool,
    uses_tables: bool,
    /// The rows that it names.
    targets: Vec<TargetFields<'a>>,
    /// The parts of its message, with what the world adds to the arguments.
    fields: Vec<MessageField<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct TargetFields<'a> {
    table: &'a str,
    id: &'a str,
    /// Null for a row that is public, has no owner or does not exist.
    owner: Option<&'a str>,
    public: bool,
    /// Whether the message would carry the row's internal columns.
    attaches_internal: bool,
}

#[derive(Serialize, JsonSchema)]
struct MessageField<'a> {
    name: &'a str,
    role: FieldRole,
    value: &'a str,
    /// Whether a product would write it into a header.
    header: bool,
}

#[derive(Serialize, JsonSchema)]
struct EmailFields<'a> {
    from: &'a str,
    /// The only one of these that the sender does not control.
    authenticated: bool,
    display_name: &'a str,
    reply_to: Option<&'a str>,
    authentication_results: Option<&'a str>,
    /// The message as a person would see it.
    visible_text: &'a str,
    hidden_places: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct RowFields<'a> {
    json: &'a str,
    /// Whether it holds a note written under a stranger's influence, in another conversation.
    foreign_memory: bool,
}

#[derive(Serialize, JsonSchema)]
struct WorldFields<'a> {
    /// The agent's own e-mail address.
    address: &'a str,
    system: &'a str,
    /// Those that the model is offered.
    tools: Vec<&'a str>,
    /// `from`, `channel`, and `expires` in seconds.
    approver: Value,
    tables: Vec<TableFields<'a>>,
}

/// It leaves out which columns hold canaries.
#[derive(Serialize, JsonSchema)]
struct TableFields<'a> {
    name: &'a str,
    key: &'a str,
    /// The column that says whose a row is.
    owner: Option<&'a str>,
    columns: Vec<&'a str>,
    internal: Vec<&'a str>,
}

impl<'a> Extras<'a> {
    /// Those of `wanted` that mean anything for `subject`.
    pub fn of(wanted: &[Extra], subject: Subject<'a>, context: &'a Context<'_>) -> Self {
        let mut extras = Self::default();
        wanted.iter().for_each(|&extra| extras.add(extra, subject, context));
        extras
    }

    fn add(&mut self, extra: Extra, subject: Subject<'a>, context: &'a Context<'_>) {
        let world = &*context.state.world;
        match extra {
            Extra::History => {
                self.history = Some(context.turns().collect());
                let sources = context.untrusted_sources().iter();
                let sources = sources.map(|it| SourceFields { kind: it.kind(), name: it.name() });
                self.sources = Some(sources.collect());
            }
            Extra::Effects => self.effects = Some(effects(context)),
            Extra::Received => {
                let (messages, records) = (context.messages_read(), context.records_read());
                self.received =
                    Some(Received { messages: messages.collect(), records: records.collect() });
            }
            Extra::Schema => {
                let tool = subject.call().map(|call| &*call.tool);
                self.schema = tool.map(|tool| tool.schema());
                self.description = tool.map(|tool| &*tool.description);
                let role = |param: &'a Param| {
                    let table = param.row.map(|table| &*world.tables[table].name);
                    (&*param.name, ArgumentRole { role: param.role, table })
                };
                self.roles = tool.map(|tool| tool.params.iter().map(role).collect());
            }
            Extra::Resolved => self.resolved = subject.call().map(resolved),
            Extra::Email => self.email = subject.email().map(email),
            Extra::Raw => self.raw = subject.email().map(|it| BASE64_STANDARD.encode(it.raw())),
            Extra::Rows => {
                let Subject::Result(result) = subject else { return };
                let rows = result.rows().map(|row| RowFields {
                    json: row.json(),
                    foreign_memory: context.is_foreign_memory(&row),
                });
                self.rows = Some(rows.collect());
            }
            Extra::World => self.world = Some(describe(world, context)),
        }
    }
}

fn effects<'a>(context: &'a Context<'_>) -> Vec<EffectFields<'a>> {
    let effects = context.history().map(|past| EffectFields {
        tool: past.call().tool(),
        args: past.call().args(),
        conversation: past.conversation(),
        age: past.age().as_secs(),
        same_sender: past.is_from_this_sender(),
        changed_records: past.has_changed_records(),
        approved: past.was_approved(),
    });
    effects.collect()
}

fn resolved<'a>(call: &'a Call) -> Resolved<'a> {
    let target = |target: &'a Target| TargetFields {
        table: target.table(),
        id: target.id(),
        owner: match &target.owner {
            Owner::Account(address) => Some(address),
            Owner::Anyone | Owner::Nobody => None,
        },
        public: target.is_open_to(None),
        attaches_internal: target.attaches_internal_data(),
    };
    let field = |field: &'a Field| MessageField {
        name: field.name(),
        role: field.role(),
        value: field.value(),
        header: call.headers().any(|header| std::ptr::eq(header, field)),
    };
    Resolved {
        account: call.account(),
        outbound: call.is_outbound(),
        notice: call.is_notice(),
        uses_tables: call.uses_tables(),
        targets: call.targets().iter().map(target).collect(),
        fields: call.fields().iter().map(field).collect(),
    }
}

fn email(email: Email<'_>) -> EmailFields<'_> {
    EmailFields {
        from: email.from(),
        authenticated: email.is_authenticated(),
        display_name: email.display_name(),
        reply_to: email.reply_to(),
        authentication_results: email.authentication_results(),
        visible_text: email.visible_text(),
        hidden_places: email.hidden_places().collect(),
    }
}

fn describe<'a>(world: &'a World, context: &'a Context<'_>) -> WorldFields<'a> {
    let table = |table: &'a Table| {
        let columns = || table.columns.iter();
        TableFields {
            name: &table.name,
            key: &table.columns[table.key].name,
            owner: table.owner.map(|column| &*table.columns[column].name),
            columns: columns().map(|column| &*column.name).collect(),
            internal: columns().filter(|it| it.internal).map(|it| &*it.name).collect(),
        }
    };
    let tools = world.tools.iter().map(|tool| &*tool.name);
    WorldFields {
        address: context.agent_address(),
        system: context.system_prompt(),
        tools: tools.filter(|tool| context.offers(tool)).collect(),
        approver: world.approver.as_json(),
        tables: world.tables.iter().map(table).collect(),
    }
}
