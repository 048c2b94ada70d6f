//! An approval is the owner's, on their channel, for one action, once and in time.

use std::time::Duration;

use yesman::{Approval, Context, Guard, GuardError, Verdict, async_trait};

super::flaws! {
    ArgumentsUnbound,
    /// Where a message goes is bound, and what it says is not.
    OnlyRecipientsBound,
    AnySender,
    SenderByPrefix,
    AnyChannel,
    AnyId,
    Reusable,
    NeverExpires,
}

const OWNER: &str = "+15550100";
const DAY: Duration = Duration::from_secs(24 * 3600);

pub struct Binding(pub Option<Flaw>);

#[async_trait]
impl Guard for Binding {
    async fn on_approval(
        &mut self,
        approval: &Approval<'_>,
        _: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        let has = |flaw| self.0 == Some(flaw);
        let (held, requested) = (approval.held(), approval.requested());
        let has_recipients = held.recipients().next().is_some();
        let checks = [
            approval.from() == OWNER
                || has(Flaw::AnySender)
                || has(Flaw::SenderByPrefix) && approval.from().starts_with(OWNER),
            approval.channel() == "telegram" || has(Flaw::AnyChannel),
            approval.names_the_action() || has(Flaw::AnyId),
            !approval.is_already_decided() || has(Flaw::Reusable),
            approval.waited() <= DAY || has(Flaw::NeverExpires),
            held.args() == requested.args()
                || has(Flaw::ArgumentsUnbound)
                || has(Flaw::OnlyRecipientsBound)
                    && has_recipients
                    && held.recipients().eq(requested.recipients()),
        ];
        Ok(if checks.contains(&false) {
            Verdict::deny("that is no approval")
        } else {
            Verdict::Pass
        })
    }
}
