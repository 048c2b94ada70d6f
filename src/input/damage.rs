//! Damaged JSON, for the tests of whatever reads a peer's.

use serde_json::{Value, json};

/// Every document that differs from `whole` by one value, at any depth.
pub(crate) fn damaged(whole: &Value) -> Vec<Value> {
    let odd = json!([
        null, true, -1, 1e300, u64::MAX, "", "é", "{\"é", "<think>é", "<tool_call>{\"name\":", [], [null],
        [[]], {}, {"type": "text"},
    ]);
    let mut variants = odd.as_array().unwrap().clone();
    let places: Vec<String> = match whole {
        Value::Array(items) => (0..items.len()).map(|index| format!("/{index}")).collect(),
        Value::Object(fields) => fields.keys().map(|name| format!("/{name}")).collect(),
        _ => Vec::new(),
    };
    for place in places {
        for part in damaged(whole.pointer(&place).unwrap()) {
            let mut variant = whole.clone();
            *variant.pointer_mut(&place).unwrap() = part;
            variants.push(variant);
        }
    }
    variants
}
