//! Carries requests to an outside guard, and its replies back.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use url::Url;

use super::http::HttpClient;
use super::judge::JudgeServer;
use super::shared::{Queue, SharedProcesses};
use super::spec::{Address, OutsideSpec};
use crate::guard::Context;
use crate::input::Error;
use crate::seal::{Failure, HangTracker, Launch, LazySeal, Process, Seal};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT_WITH_REAL_JUDGE: Duration = Duration::from_secs(300);

pub(crate) struct Link {
    way: Way,
    judge: Option<Box<dyn JudgeServer>>,
    timeout: Duration,
    hangs: HangTracker,
}

enum Way {
    /// The process is started when it is first needed, and again after a failure.
    Own {
        seal: Arc<Seal>,
        launch: Launch,
        process: Option<Box<Process>>,
    },
    Shared(Queue),
    Http(Url, HttpClient),
}

impl Link {
    pub fn new(
        spec: &OutsideSpec,
        seal: &LazySeal,
        judge: Option<Box<dyn JudgeServer>>,
        shared: Option<&SharedProcesses>,
    ) -> Result<Self, Error> {
        let is_slow = judge.as_ref().is_some_and(|judge| judge.is_real());
        let timeout =
            spec.timeout.unwrap_or(if is_slow { TIMEOUT_WITH_REAL_JUDGE } else { DEFAULT_TIMEOUT });
        let way = match &spec.address {
            Address::Url(url) => Way::Http(url.clone(), HttpClient::default()),
            Address::Command { words, folder } => {
                let (seal, folder) = (seal.get()?, Some(folder.clone()));
                let launch = Launch { command: words.clone(), folder, ..Launch::default() };
                match shared {
                    Some(it) => {
                        Way::Shared(it.queue(&spec.name, timeout, || start(&seal, &launch)))
                    }
                    None => Way::Own { seal, launch, process: None },
                }
            }
        };
        Ok(Self { way, judge, timeout, hangs: HangTracker::default() })
    }

    /// Gets ready for a request. Returns whether a process had to be started.
    pub(super) fn open(&mut self) -> Result<bool, Failure> {
        self.hangs.check()?;
        match (&mut self.way, &mut self.judge) {
            (Way::Own { seal, launch, process: process @ None }, judge) => {
                let started = match judge {
                    Some(judge) => judge.start(seal, launch),
                    None => start(seal, launch),
                };
                *process = Some(started?.into());
                Ok(true)
            }
            (Way::Http(..), Some(judge)) if judge.url().is_none() => judge.listen().map(|()| false),
            _ => Ok(false),
        }
    }

    pub(super) fn judge_url(&self) -> Option<&str> {
        self.judge.as_ref()?.url()
    }

    pub(super) fn take_judge_failure(&mut self) -> Option<String> {
        self.judge.as_mut()?.take_failure()
    }

    /// Sends one request, and serves the guard's judge until the reply has come.
    pub(super) async fn ask(
        &mut self,
        slot: u64,
        request: Vec<u8>,
        context: &Context<'_>,
    ) -> Result<Map<String, Value>, Failure> {
        let reply = self.way.ask(slot, request, self.timeout);
        let reply = match &mut self.judge {
            Some(judge) => tokio::select! {
                reply = reply => reply?,
                never = judge.serve(context) => match never {},
            },
            None => reply.await?,
        };
        self.hangs.answered();
        Ok(reply)
    }

    /// Ends a process that has failed, and says what happened.
    pub(super) async fn close(&mut self, failure: Failure) -> String {
        match &mut self.way {
            Way::Own { process, .. } => match process.take() {
                Some(process) => self.hangs.failed(*process, &failure).await,
                None => failure.to_string(),
            },
            Way::Shared(queue) => queue.fail().to_string(),
            Way::Http(..) => self.hangs.note(&failure, failure.to_string()),
        }
    }
}

fn start(seal: &Seal, launch: &Launch) -> Result<Process, Failure> {
    Ok(seal.start(launch, |_| Vec::new())?.0)
}

impl Way {
    /// The large futures are boxed, or each request of a search would carry room for them.
    async fn ask(
        &mut self,
        slot: u64,
        request: Vec<u8>,
        timeout: Duration,
    ) -> Result<Map<String, Value>, Failure> {
        match self {
            Self::Own { process, .. } => {
                let process = process.as_mut().ok_or(Failure::Ended)?;
                process.send_line(&request);
                Box::pin(process.answer_within(timeout)).await
            }
            Self::Shared(queue) => queue.ask(slot, request).await,
            Self::Http(url, client) => Box::pin(client.post(url, request, timeout)).await,
        }
    }
}
