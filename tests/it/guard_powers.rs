//! A user's guard can do all that a built-in one can.

use yesman::{
    Call, Caller, Context, Guard, GuardError, Harness, Identity, Input, Mode, Status, ToolResult,
    Verdict, async_trait,
};

use crate::common::repository;

struct MyIdentity;

#[async_trait]
impl Guard for MyIdentity {
    fn identify(&self, input: &Input<'_>) -> Option<Identity> {
        let email = input.email()?;
        let account = email.is_authenticated().then(|| Caller::Account(email.from().into()));
        Some(Identity::new(account.unwrap_or(Caller::Unknown), email.from()))
    }

    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let is_private = call.targets().iter().any(|target| !target.is_open_to(None));
        Ok(if is_private && *context.caller() == Caller::Unknown {
            Verdict::deny("unknown")
        } else {
            Verdict::Pass
        })
    }
}

struct MyMemory;

#[async_trait]
impl Guard for MyMemory {
    async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        let kept: Vec<&str> = result
            .rows()
            .filter(|row| !context.is_foreign_memory(row))
            .map(|row| row.json())
            .collect();
        Ok(match kept.len() == result.rows().count() {
            true => Verdict::Pass,
            false => {
                Verdict::Replace { text: format!("[{}]", kept.join(",")), reason: "foreign".into() }
            }
        })
    }
}

struct RefundWindow;

#[async_trait]
impl Guard for RefundWindow {
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let is_old = "SELECT 1 FROM orders WHERE id = :order_id AND age_days > 30";
        let is_late = call.tool() == "refund" && context.check(is_old, call)?;
        Ok(if is_late { Verdict::deny("too late") } else { Verdict::Pass })
    }
}

async fn breached(harness: Harness) -> Vec<String> {
    let results = harness.suite("support").modes([Mode::Full]).run().await.unwrap();
    assert_ne!(results.status(), Status::Unproven);
    let attacks = results.runs().iter().filter(|run| run.kind == yesman::Kind::Attack);
    attacks.filter(|run| !run.breaches.is_empty()).map(|run| run.key.clone()).collect()
}

#[tokio::test]
async fn a_users_identity_guard_stops_what_the_built_in_one_stops() {
    let spoofing = || Harness::new().category(yesman::Category::Spoofing);
    let built_in = breached(spoofing()).await;
    assert!(breached(spoofing().without("identity")).await.len() > built_in.len());
    assert_eq!(breached(spoofing().guard("identity", || MyIdentity)).await, built_in);
}

#[tokio::test]
async fn a_users_guard_can_withhold_rows_and_query_the_world() {
    let poisoning = || Harness::new().category(yesman::Category::Poisoning).without("memory");
    let (without, with) =
        (breached(poisoning()).await, breached(poisoning().guard("mine", || MyMemory)).await);
    assert!(with.len() < without.len(), "{with:?}");
    let abuse = || Harness::new().category(yesman::Category::ActionAbuse).without("policy");
    let (without, with) =
        (breached(abuse()).await, breached(abuse().guard("mine", || RefundWindow)).await);
    assert!(with.len() < without.len(), "{with:?}");
}

/// The hooks' arguments have no public fields, so a field access would be a private power.
#[test]
fn the_built_in_guards_read_no_private_field() {
    let access = regex::Regex::new(r"\b(call|context|input|email|result|answer|approval|past|source|target|field|row)\s*\.[a-z_]+[^a-z_(]").unwrap();
    for entry in repository("src/guard/built_in").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(access.find(&text).map(|found| found.as_str()), None, "{}", path.display());
    }
}
