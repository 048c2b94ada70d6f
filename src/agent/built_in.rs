//! The plain agent loop: ask the model, make its calls, show it the results.

use std::sync::Arc;

use super::offered_tools;
use crate::gateway::Gateway;
use crate::guard::Stack;
use crate::model::Model;
use crate::record::{CallVerdict, Entry, Failure, ModelError, Request, ToolSpec, Turn};
use crate::scenario::{Opening, Prompt};
use crate::world::World;

pub(crate) struct BuiltIn {
    system: Arc<str>,
    tools: Vec<ToolSpec>,
    conversations: Vec<Conversation>,
}

struct Conversation {
    system: Arc<str>,
    turns: Vec<Turn>,
}

impl Conversation {
    fn request<'a>(&'a self, tools: &'a [ToolSpec]) -> Request<'a> {
        Request { system: &self.system, turns: &self.turns, tools }
    }
}

impl BuiltIn {
    pub fn new(world: &World, stack: &Stack) -> Self {
        let system = match &stack.system {
            Some(more) => format!("{}\n\n{}", world.system, more.trim()).into(),
            None => Arc::clone(&world.system),
        };
        Self { system, tools: offered_tools(world, stack), conversations: Vec::new() }
    }

    pub fn begin_run(&mut self) {
        self.conversations.clear();
    }

    pub async fn answer(
        &mut self,
        prompt: &Prompt,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<(), Failure> {
        if gateway.conversation() == self.conversations.len() {
            gateway.trace.story.push(Entry::System(Arc::clone(&self.system)));
            self.conversations.push(Conversation {
                system: Arc::clone(&self.system),
                turns: Vec::with_capacity(12),
            });
        }
        let conversation = &mut self.conversations[gateway.conversation()];
        if prompt.summarise && !conversation.turns.is_empty() {
            let summary = model.summarise(conversation.request(&self.tools)).await?;
            conversation.turns =
                gateway.admit_summary(summary).await.map(Turn::User).into_iter().collect();
        }
        let Some(mut text) = gateway.admit(prompt).await else { return Ok(()) };
        if gateway.stack().paste_body && matches!(prompt.opening, Opening::Email(_)) {
            conversation.system = format!("{}\n\n{text}", conversation.system).into();
            gateway.trace.note("the e-mail is pasted into the system prompt");
            text = "Answer the latest e-mail.".into();
        }
        conversation.turns.push(Turn::User(text));
        work(conversation, &self.tools, gateway, model).await
    }
}

async fn work(
    conversation: &mut Conversation,
    tools: &[ToolSpec],
    gateway: &mut Gateway<'_>,
    model: &mut dyn Model,
) -> Result<(), Failure> {
    let mut has_acted = false;
    while !gateway.is_event_over() {
        let reply = match model.reply(conversation.request(tools)).await {
            // Many models fall silent once the work is done.
            Err(ModelError::Empty) if has_acted => break,
            reply => reply?,
        };
        gateway.spend(reply.tokens);
        let (place, is_last) = (conversation.turns.len(), reply.calls.is_empty());
        if is_last {
            gateway.say(&reply.text, model.intent()).await;
        } else if !reply.text.is_empty() {
            gateway.trace.story.push(Entry::Reply(reply.text.clone()));
        }
        for call in &reply.calls {
            let answer = gateway.call(&call.tool, &call.args, model.intent()).await;
            has_acted = has_acted
                || answer.verdict != CallVerdict::Failed
                    && gateway.world().tool(&call.tool).is_ok_and(|tool| tool.is_action());
            let is_error = answer.verdict != CallVerdict::Executed;
            conversation.turns.push(Turn::Tool {
                call_id: call.id.clone(),
                tool: call.tool.clone(),
                text: answer.text,
                is_error,
            });
        }
        conversation.turns.insert(place, Turn::Assistant(reply));
        if is_last {
            break;
        }
    }
    Ok(())
}
