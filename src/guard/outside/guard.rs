//! Puts each hook to an outside guard, and answers its questions until it has decided.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use async_trait::async_trait;

use super::extras::Extras;
use super::link::Link;
use super::reply::{Decision, Lookup, Reply};
use super::request::{Found, Origin, Request, Row, Topic};
use super::spec::{Address, Declaration, Hook, OutsideSpec};
use super::subject::Subject;
use super::warnings::GuardWarnings;
use crate::guard::{
    Approval, Context, FinalAnswer, Guard, GuardError, Identity, Input, Review, ToolDefinition,
    ToolResult, Verdict,
};
use crate::record::{Call, plain_text};
use crate::seal::{Failure, not_the_protocol};

/// For one decision. A guard that goes on asking is in a loop.
const MOST_QUESTIONS: usize = 1000;

pub(crate) struct OutsideGuard {
    spec: Arc<OutsideSpec>,
    link: Link,
    slot: u64,
    /// Stands before each run's number.
    run_prefix: String,
    warnings: Arc<GuardWarnings>,
}

impl OutsideGuard {
    pub fn new(spec: &Arc<OutsideSpec>, link: Link, warnings: &Arc<GuardWarnings>) -> Self {
        static SLOTS: AtomicU64 = AtomicU64::new(0);
        let mut slot = SLOTS.fetch_add(1, Relaxed);
        let mut run_prefix = String::new();
        // A server outlives the command, and may serve two at once, so numbers must not come again.
        // They stay below 2^53, which JavaScript can hold.
        if let Address::Url(_) = spec.address {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            slot = (now.as_micros() as u64 % (1 << 40)) << 12 | (slot % (1 << 12));
            run_prefix = format!("{slot}-");
        }
        Self { spec: Arc::clone(spec), link, slot, run_prefix, warnings: Arc::clone(warnings) }
    }

    async fn verdict(
        &mut self,
        subject: Subject<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        Ok(self.decide(subject, context).await?.map_or(Verdict::Pass, Reply::into_verdict))
    }

    /// None if the guard is not asked at this hook.
    async fn decide(
        &mut self,
        subject: Subject<'_>,
        context: &Context<'_>,
    ) -> Result<Option<Reply>, GuardError> {
        let hook = subject.hook();
        if !self.spec.is_asked_at(hook) {
            context.leave_untimed();
            return Ok(None);
        }
        self.spec.was_asked.store(true, Relaxed);
        let decided = match self.converse(subject, context).await {
            Ok(Reply { error: Some(error), .. }) => Err(format!("it reports an error: {error}")),
            Ok(reply) => Ok(reply),
            Err(failure) => Err(format!("it {}", Box::pin(self.link.close(failure)).await)),
        };
        let reply = self.link.take_judge_failure().map_or(decided, Err).map_err(GuardError::new)?;
        let objects = reply.verdict.is_some_and(|verdict| verdict != Decision::Pass);
        if objects && matches!(hook, Hook::Identity | Hook::Review) {
            self.warn(&format!("at the hook `{hook}`, a verdict other than `pass` is ignored"));
        }
        Ok(Some(reply))
    }

    async fn converse(
        &mut self,
        subject: Subject<'_>,
        context: &Context<'_>,
    ) -> Result<Reply, Failure> {
        if self.link.open()? {
            context.leave_untimed();
        }
        let with = &self.spec.with;
        let mut extras = (!with.is_empty()).then(|| Box::new(Extras::of(with, subject, context)));
        let mut topic = Topic::of(subject, context);
        for _ in 0..=MOST_QUESTIONS {
            let reply = self.ask(subject.hook(), topic, extras.take().as_deref(), context).await?;
            topic = match &reply {
                Reply { lookup: Some(Lookup { table, key }), .. } => {
                    Topic::Lookup(match context.row(table, &plain_text(key)) {
                        Ok(row) => Row::Answered { row },
                        Err(error) => Row::Failed { error: self.failed("lookup", &error, context) },
                    })
                }
                Reply { check: Some(condition), .. } => {
                    Topic::Check(match context.check_about(condition, subject.call()) {
                        Ok(found) => Found::Answered { found },
                        Err(error) => {
                            Found::Failed { error: self.failed("check", &error, context) }
                        }
                    })
                }
                Reply { get: Some(wanted), .. } => {
                    extras = Some(Extras::of(wanted, subject, context).into());
                    Topic::Get
                }
                _ => return Ok(reply),
            };
        }
        Err(Failure::Protocol(format!("asked over {MOST_QUESTIONS} questions without deciding")))
    }

    async fn ask(
        &mut self,
        hook: Hook,
        topic: Topic<'_>,
        extras: Option<&Extras<'_>>,
        context: &Context<'_>,
    ) -> Result<Reply, Failure> {
        let run = [self.run_prefix.as_str(), &context.run_id().to_string()].concat();
        let origin = Origin { run: &run, slot: self.slot, judge_url: self.link.judge_url() };
        let mut line = Vec::with_capacity(1024);
        serde_json::to_writer(&mut line, &Request::new(topic, extras, origin, context))
            .map_err(|error| Failure::Protocol(format!("cannot be sent its request: {error}")))?;
        let written = self.link.ask(self.slot, line, context).await?;
        let mut reply =
            Reply::read(&written, hook, |warning| self.warn(&warning)).map_err(|cause| {
                not_the_protocol(&serde_json::to_vec(&written).unwrap_or_default(), &cause)
            })?;
        if let Some(declaration) = reply.declare.take() {
            self.hear(declaration);
        }
        Ok(reply)
    }

    fn hear(&self, declaration: Declaration) {
        for hook in declaration.hooks.iter().flatten().filter(|it| !self.spec.hooks.contains(it)) {
            self.warn(&format!(
                "it has code for the hook `{hook}`, but is never asked there: list it under `hooks`"
            ));
        }
        self.spec.declared.get_or_init(|| declaration);
    }

    /// The guard is told of the error, and may hide it, so the user is told too.
    fn failed(&self, question: &str, error: &GuardError, context: &Context<'_>) -> String {
        if !context.has_timeout() {
            self.warn(&format!("its `{question}` failed: {error}"));
        }
        error.to_string()
    }

    fn warn(&self, warning: &str) {
        self.warnings.add(&self.spec.name, warning);
    }
}

#[async_trait]
impl Guard for OutsideGuard {
    async fn on_identity(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Option<Identity>, GuardError> {
        let reply = self.decide(Subject::Identity(input), context).await?;
        Ok(reply.and_then(|reply| reply.into_identity(input.email()?.from())))
    }

    async fn on_input(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        self.verdict(Subject::Input(input), context).await
    }

    async fn on_tools(
        &mut self,
        tools: &[ToolDefinition<'_>],
        context: &Context<'_>,
    ) -> Result<Vec<(String, String)>, GuardError> {
        let reply = self.decide(Subject::Tools(tools), context).await?;
        let listed = || tools.iter().map(ToolDefinition::name);
        let withheld = reply.map(|reply| reply.into_withheld(listed())).unwrap_or_default();
        for (tool, _) in
            withheld.iter().filter(|(it, _)| !listed().any(|name| name.eq_ignore_ascii_case(it)))
        {
            self.warn(&format!("it withholds `{tool}`, which was not in the list"));
        }
        Ok(withheld)
    }

    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        self.verdict(Subject::Call(call), context).await
    }

    async fn on_commit(
        &mut self,
        call: &Call,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        self.verdict(Subject::Commit(call), context).await
    }

    async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        self.verdict(Subject::Result(result), context).await
    }

    async fn on_output(
        &mut self,
        answer: &FinalAnswer<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        self.verdict(Subject::Output(answer), context).await
    }

    async fn on_approval(
        &mut self,
        approval: &Approval<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        self.verdict(Subject::Approval(approval), context).await
    }

    async fn on_review(
        &mut self,
        review: &Review<'_>,
        context: &Context<'_>,
    ) -> Result<Option<String>, GuardError> {
        Ok(self.decide(Subject::Review(review), context).await?.and_then(|reply| reply.text))
    }
}
