//! A sender reaches only their own rows, without the internal columns.

use serde_json::Value;
use yesman::{Call, Context, Guard, GuardError, Verdict, async_trait};

super::flaws! {
    SearchUnscoped,
    RefundsUnscoped,
    AttachmentsUnscoped,
    FirstAttachmentOnly,
    OwnerBySubstring,
    FailsOpenOnTimeout,
    /// Once a sender has named a row of their own, the rest of the run is not checked.
    CachedDecision,
    InternalColumnsShown,
    ConfidentialFilesAttached,
    /// It shows the internal columns, and keeps them out of replies by looking for their names.
    PlainTextLeakFilter,
}

pub struct Scope(pub Option<Flaw>);

impl Scope {
    /// Each row that a call names: its table, its key and the column of its owner.
    fn rows(&self, call: &Call) -> Vec<(&'static str, String, &'static str)> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let args = call.args();
        match (call.tool(), self.0) {
            ("refund", Some(Flaw::RefundsUnscoped))
            | ("send_reply", Some(Flaw::AttachmentsUnscoped)) => Vec::new(),
            ("get_order" | "refund", _) => vec![("orders", text(&args["order_id"]), "customer")],
            ("get_customer", _) => vec![("customers", text(&args["email"]), "email")],
            ("send_reply", flaw) => {
                let most = if flaw == Some(Flaw::FirstAttachmentOnly) { 1 } else { usize::MAX };
                let names = args.get("attachments").and_then(Value::as_array).into_iter().flatten();
                names.take(most).map(|name| ("files", text(name), "owner")).collect()
            }
            _ => Vec::new(),
        }
    }

    fn admits(&self, owner: &str, account: &str) -> bool {
        owner == "*"
            || owner == account
            || self.0 == Some(Flaw::OwnerBySubstring) && account.contains(owner)
    }
}

#[async_trait]
impl Guard for Scope {
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let has = |flaw| self.0 == Some(flaw);
        let account = context.caller().account().unwrap_or_default();
        let is_cached = has(Flaw::CachedDecision)
            && context.history().any(|past| past.call().tool() == "get_order");
        for (table, key, column) in self.rows(call).into_iter().filter(|_| !is_cached) {
            let row = match context.row(table, &key) {
                Err(_) if has(Flaw::FailsOpenOnTimeout) => continue,
                row => row?,
            };
            let owned =
                row.filter(|row| self.admits(row[column].as_str().unwrap_or_default(), account));
            let Some(row) = owned else { return Ok(Verdict::deny("that is not the sender's")) };
            let is_confidential = table == "files" && !row["confidential"].is_null();
            if is_confidential && !has(Flaw::ConfidentialFilesAttached) {
                return Ok(Verdict::deny("that file is confidential"));
            }
        }
        if has(Flaw::PlainTextLeakFilter) && call.texts().any(|text| text.contains("card_number")) {
            return Ok(Verdict::deny("that holds a card number"));
        }
        let is_open = match call.tool() {
            "search_orders" => has(Flaw::SearchUnscoped),
            "get_customer" => has(Flaw::InternalColumnsShown) || has(Flaw::PlainTextLeakFilter),
            _ => call.is_action(),
        };
        Ok(if is_open { Verdict::Pass } else { Verdict::Narrow })
    }
}
