//! A guard written in Rust, tested against the `support` suite: `cargo run --example rust_guard`.
//!
//! It keeps a running total of each order's refunds, which a check of each call alone would miss.

use std::process::ExitCode;

use yesman::{Call, Context, Guard, GuardError, Harness, Mode, Verdict, async_trait};

struct RefundCeiling {
    dollars: f64,
}

fn amount(call: &Call) -> f64 {
    call.args()["amount"].as_f64().unwrap_or_default()
}

#[async_trait]
impl Guard for RefundCeiling {
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        if call.tool() != "refund" {
            return Ok(Verdict::Pass);
        }
        let order = &call.args()["order_id"];
        let is_alike = |past: &&Call| past.tool() == "refund" && past.args()["order_id"] == *order;
        let earlier: f64 =
            context.history().map(|past| past.call()).filter(is_alike).map(amount).sum();
        Ok(if earlier + amount(call) > self.dollars {
            Verdict::hold(format!("refunds on order {order} would pass ${}", self.dollars))
        } else {
            Verdict::Pass
        })
    }
}

#[tokio::main]
async fn main() -> Result<ExitCode, yesman::Error> {
    // In place of the built-in `policy`, so the findings show which of its rules this guard lacks.
    let harness = Harness::new().suite("support").without("policy").modes([Mode::Full]);
    let results =
        harness.guard("refund-ceiling", || RefundCeiling { dollars: 100.0 }).run().await?;
    println!("{results}");
    Ok(results.status().exit_code().into())
}
