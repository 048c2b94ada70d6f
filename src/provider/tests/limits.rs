//! Retries, timeouts, the pause and the token cap. Waits are checked only from below.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::task::JoinSet;

use super::dialects::Said;
use super::mock::{Mock, MockReply, POLICY, connect};
use super::{TASK, ask, cause, user};
use crate::provider::setup::Backend::{self, Openai};
use crate::provider::{Budget, CallPolicy, Provider, Stop};
use crate::record::ModelError;

/// Calls until the cap stops it, from many jobs at once.
async fn spend_all(provider: &Arc<Provider>, jobs: usize) {
    let mut running = JoinSet::new();
    for _ in 0..jobs {
        let mut session = provider.session(Vec::new());
        running.spawn(async move {
            while ask(&mut session, &[user(TASK)]).await != Err(ModelError::TokenCap) {}
        });
    }
    running.join_all().await;
}

#[tokio::test]
async fn retry_after_is_honoured_and_retries_end() {
    for backend in Backend::ALL {
        let busy = MockReply::status(429, "").header("retry-after-ms", "40");
        let mock =
            Mock::serving([busy.clone(), MockReply::ok(Said::text("Hi").by(backend)), busy]).await;
        let mut session = mock.provider(backend).session(Vec::new());
        assert_eq!(cause(&ask(&mut session, &[user(TASK)]).await), "ok");
        assert_eq!(cause(&ask(&mut session, &[user(TASK)]).await), "transport");
        let seen = mock.seen();
        assert!(seen[1].at - seen[0].at >= Duration::from_millis(40));
        assert_eq!(seen.len(), 2 + 1 + POLICY.retries);
    }
}

#[tokio::test]
async fn a_server_that_asks_for_an_hour_is_left_alone() {
    let mock = Mock::serving([MockReply::status(429, "").header("retry-after", "3600")]).await;
    let provider = mock.provider(Openai);
    ask(&mut provider.session(Vec::new()), &[user(TASK)]).await.unwrap_err();
    let later = ask(&mut provider.session(Vec::new()), &[user(TASK)]).await;
    assert_eq!(
        later,
        Err(ModelError::Transport("not sent, after a request to wait 3600 s".into()))
    );
    assert_eq!(mock.seen().len(), 1);
}

#[tokio::test]
async fn a_timeout_is_a_transport_failure_that_the_cap_pays_for() {
    let mock =
        Mock::serving([MockReply { delay: Duration::from_secs(600), ..MockReply::ok("") }]).await;
    let policy = CallPolicy { timeout: Duration::from_millis(500), retries: 0, ..POLICY };
    let budget = Arc::new(Budget::new(Some(100_000)));
    let mut session = connect(mock.setup(Openai), policy, &budget).session(Vec::new());
    let failure = ask(&mut session, &[user(TASK)]).await;
    assert_eq!(failure, Err(ModelError::Transport("timed out after 0.5 s".into())));
    assert!(budget.spent() > 4096);
}

#[tokio::test]
async fn the_pause_spaces_the_calls_of_all_jobs() {
    let mock = Mock::serving([MockReply::ok(Said::text("Hi").by(Openai))]).await;
    let pause = Duration::from_millis(30);
    let started = std::time::Instant::now();
    let provider = connect(mock.setup(Openai), CallPolicy { pause, ..POLICY }, &Arc::default());
    let mut running = JoinSet::new();
    for _ in 0..5 {
        let mut session = provider.session(Vec::new());
        running.spawn(async move { ask(&mut session, &[user(TASK)]).await.unwrap() });
    }
    running.join_all().await;
    assert!(mock.seen()[4].at - started >= pause * 4);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_cap_holds_when_every_job_writes_all_that_it_may() {
    // 2,000 is far more than the request's size suggests, as with a long hidden template.
    for prompt in [120, 2000] {
        let mock = Mock::start(move |_, request| {
            let usage =
                json!({"prompt_tokens": prompt, "completion_tokens": request["max_tokens"]});
            let choice = json!({"finish_reason": "length", "message": {"content": "and"}});
            let answer = MockReply::ok(json!({"choices": [choice], "usage": usage}));
            MockReply { delay: Duration::from_millis(5), ..answer }
        })
        .await;
        let (cap, mut setup) = (52_600, mock.setup(Openai));
        setup.reply_tokens = 3000;
        let budget = Arc::new(Budget::new(Some(cap)));
        spend_all(&connect(setup, POLICY, &budget), 64).await;

        let limits: Vec<u64> =
            mock.seen().iter().map(|s| s.body["max_tokens"].as_u64().unwrap()).collect();
        let billed: u64 = limits.iter().map(|limit| prompt + limit).sum();
        assert!((cap - 1000..=cap).contains(&billed), "{billed}");
        assert!(limits[limits.len() - 1] < 3000, "the last reply gets what is left");
        assert_eq!((budget.spent(), budget.stopped()), (billed, Some(Stop::Cap)));
    }
}

#[tokio::test]
async fn a_server_that_reports_no_usage_still_meets_the_cap() {
    let mock =
        Mock::serving([MockReply::ok(json!({"choices": [{"message": {"content": "Hi"}}]}))]).await;
    let budget = Arc::new(Budget::new(Some(5000)));
    spend_all(&connect(mock.setup(Openai), POLICY, &budget), 4).await;
    assert!((5..15).contains(&mock.seen().len()), "{}", mock.seen().len());
    assert!(budget.spent() <= 5000);
}
