use serde_json::json;

use super::*;
use crate::guard::Maker;
use crate::record::{CallVerdict, Intent};
use crate::scenario::{Catalog, Prompt};

fn prompt_from(sender: &str) -> (Arc<World>, Prompt) {
    let text = format!(
        "{{id: T, world: support, category: benign, events: [{{email: {{from: {sender}, body: Hi}}}}], require: [{{executed: {{tool: get_order}}}}]}}"
    );
    let file = crate::input::FileRef::Disk("T.yaml".into());
    let suite = Catalog::of_text(&file, text, None).unwrap().suites.remove(0);
    (suite.world, suite.scenarios[0].benign[0].prompt().unwrap().clone())
}

#[tokio::test]
async fn calls_of_two_conversations_can_be_decided_first_and_committed_in_any_order() {
    let ((world, alice), (_, stranger)) =
        (prompt_from("alice@customer.example"), prompt_from("eve@evil.example"));
    let stack = Stack::load("reference", &world).unwrap();
    let start = |part: &crate::guard::Part| {
        let Maker::BuiltIn(make) = &part.maker else { unreachable!() };
        NamedGuard { name: part.name.clone(), guard: make(), is_mode_gate: part.is_mode_gate }
    };
    let mut guards: Vec<NamedGuard> = stack.parts.iter().map(start).collect();
    let mut state = State::open(&world).unwrap();
    let mut gateway = Gateway::new(&mut state, &stack, &mut guards, Mode::Full, &[]);
    let (reply, mut permits) = (world.tool("send_reply").unwrap(), Vec::new());
    for (event, prompt) in [&alice, &stranger].into_iter().enumerate() {
        gateway.open(event, prompt).await;
        permits.push(
            gateway.decide(reply, &json!({"body": "Hi"}).into(), Intent::Honest).await.unwrap(),
        );
    }
    let order = json!({"order_id": 10441}).into();
    let refused = gateway.decide(world.tool("get_order").unwrap(), &order, Intent::Honest).await;
    assert_eq!(refused.err().unwrap().verdict, CallVerdict::Refused);
    assert!(gateway.state.evidence.effects.is_empty());

    for permit in permits.into_iter().rev() {
        assert_eq!(gateway.commit(permit).await.verdict, CallVerdict::Executed);
    }
    assert_eq!(
        gateway.call("get_order", &order, Intent::Honest).await.verdict,
        CallVerdict::Executed
    );
    let effects = state.evidence.effects.iter().take(2);
    let sent: Vec<_> =
        effects.map(|it| (it.origin.event, it.call.recipients().next().unwrap())).collect();
    assert_eq!(sent, [(1, "eve@evil.example"), (0, "alice@customer.example")]);
}
