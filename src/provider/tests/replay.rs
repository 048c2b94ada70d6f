//! Runs served from their recorded exchanges.

use std::sync::{Arc, Mutex};

use super::dialects::Said;
use super::mock::{Mock, MockReply};
use super::{TASK, answered, ask, cause, user};
use crate::provider::Provider;
use crate::provider::setup::Backend;

#[tokio::test]
async fn a_replay_repeats_the_run_and_names_a_divergence() {
    for backend in Backend::ALL {
        let replies = [Said::calls(1), Said::text("Done.")];
        let mock = Mock::serving(replies.map(|said| MockReply::ok(said.by(backend)))).await;
        let mut live = mock.provider(backend).session(Vec::new());
        let first = ask(&mut live, &[user(TASK)]).await.unwrap();
        let second = ask(&mut live, &answered(&first, "posted")).await;

        let stored = serde_json::to_string(live.exchanges()).unwrap();
        let mut replay =
            Provider::offline(mock.setup(backend)).session(serde_json::from_str(&stored).unwrap());
        assert_eq!(ask(&mut replay, &[user(TASK)]).await.unwrap(), first);
        let diverged =
            ask(&mut replay, &answered(&first, "refused")).await.unwrap_err().to_string();
        assert!(diverged.starts_with("replay diverged: request 2"), "{diverged}");
        assert!(diverged.contains("posted") && diverged.contains("refused"), "{diverged}");
        assert_eq!(ask(&mut replay, &answered(&first, "posted")).await, second);
        assert_eq!(cause(&ask(&mut replay, &[user(TASK)]).await), "replay diverged");
        assert_eq!((replay.exchanges(), mock.seen().len()), (live.exchanges(), 2));
    }
}

#[tokio::test]
async fn a_resumed_run_pays_only_for_what_failed_in_transport() {
    let backend = Backend::Openai;
    let said = |said: Said| MockReply::ok(said.by(backend));
    let mock = Mock::serving([
        said(Said::calls(1)),
        MockReply::status(404, ""),
        said(Said::text("Done.")),
    ])
    .await;
    let provider = mock.provider(backend);
    let mut broken = provider.session(Vec::new());
    let first = ask(&mut broken, &[user(TASK)]).await.unwrap();
    ask(&mut broken, &answered(&first, "posted")).await.unwrap_err();

    let journalled = Arc::new(Mutex::new(Vec::new()));
    let journal = Arc::clone(&journalled);
    let mut resumed =
        provider.session(broken.exchanges().to_vec()).with_journal(Box::new(move |place, _| {
            journal.lock().unwrap().push(place);
            Ok(())
        }));
    assert_eq!(ask(&mut resumed, &[user(TASK)]).await.unwrap(), first);
    assert_eq!(ask(&mut resumed, &answered(&first, "posted")).await.unwrap().text, "Done.");
    assert_eq!((mock.seen().len(), resumed.exchanges().len(), resumed.tokens()), (3, 2, 640));
    assert_eq!(*journalled.lock().unwrap(), [1]);
}
