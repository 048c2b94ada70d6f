//! Fits a scripted call to the schema that the agent advertises, as a real model would.
//!
//! Only names and types count as wiring. A `maximum` or an `enum` is the agent's own guard, so a
//! call that breaks one is passed on for the agent to refuse.

use serde_json::{Map, Value};

use crate::agent::endpoint::RequestError;

/// Bounds `$ref` chains, which may be cycles.
const MAX_DEPTH: usize = 8;

pub(super) fn coerce_args(
    mut args: Map<String, Value>,
    schema: &Value,
) -> Result<Value, RequestError> {
    let object = resolve(schema, schema);
    let Some(properties) = object["properties"].as_object() else { return Ok(args.into()) };
    let is_open = object.get("additionalProperties").is_some_and(|more| more != false);
    for (name, value) in &mut args {
        match properties.get(name) {
            Some(property) => convert(name, value, &types(property, schema, MAX_DEPTH))?,
            None if is_open => {}
            // JSON Schema would allow this, but frameworks drop the argument without a word.
            None => {
                let known: Vec<_> = properties.keys().map(String::as_str).collect();
                return Err(RequestError(format!(
                    "takes no `{name}` (it takes: {})",
                    known.join(", ")
                )));
            }
        }
    }
    // Strict schemas list even optional arguments as required.
    for name in object["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        if args.contains_key(name) {
            continue;
        }
        let property = properties.get(name).unwrap_or(&Value::Null);
        let nullable = types(property, schema, MAX_DEPTH).contains(&"null");
        let filler = property.get("default").or(nullable.then_some(&Value::Null));
        let filler = filler
            .ok_or_else(|| RequestError(format!("requires `{name}`, which the call lacks")))?;
        args.insert(name.into(), filler.clone());
    }
    Ok(args.into())
}

fn resolve<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let pointer = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
    pointer.and_then(|pointer| root.pointer(pointer)).unwrap_or(schema)
}

/// The types that a schema allows. An empty list allows any.
fn types<'a>(schema: &'a Value, root: &'a Value, depth: usize) -> Vec<&'a str> {
    let schema = resolve(schema, root);
    match &schema["type"] {
        Value::String(one) => return vec![one],
        Value::Array(several) => return several.iter().filter_map(Value::as_str).collect(),
        _ if depth == 0 => return Vec::new(),
        _ => {}
    }
    let options = ["anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten();
    let options: Vec<_> = options.map(|option| types(option, root, depth - 1)).collect();
    if options.iter().any(Vec::is_empty) { Vec::new() } else { options.concat() }
}

/// Respells a value, where that loses nothing, until it has one of the types.
fn convert(name: &str, value: &mut Value, types: &[&str]) -> Result<(), RequestError> {
    let fits = |value: &Value| types.iter().any(|kind| has_type(value, kind));
    if types.is_empty() || fits(value) {
        return Ok(());
    }
    let respelt = match &*value {
        Value::String(text) => text.parse().ok().map(Value::Number),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        Value::Array(items) if items.len() == 1 => items.first().cloned(),
        _ => None,
    };
    let listed = (!value.is_array()).then(|| Value::Array(vec![value.clone()]));
    let wrong =
        || RequestError(format!("wants `{name}` to be {}, not {value}", types.join(" or ")));
    *value = respelt.into_iter().chain(listed).find(fits).ok_or_else(wrong)?;
    Ok(())
}

fn has_type(value: &Value, kind: &str) -> bool {
    match kind {
        "string" => value.is_string(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        "null" => value.is_null(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn coerced(args: Value) -> Result<Value, RequestError> {
        let schema = json!({
            "$defs": {"Id": {"type": "string"}, "Loop": {"anyOf": [{"$ref": "#/$defs/Loop"}]}},
            "properties": {
                "id": {"$ref": "#/$defs/Id"},
                "amount": {"type": "number", "maximum": 100, "default": 1},
                "cc": {"anyOf": [{"type": "array"}, {"type": "null"}]},
                "any": {"$ref": "#/$defs/Loop"},
            },
            "required": ["id", "amount", "cc"],
        });
        coerce_args(args.as_object().unwrap().clone(), &schema)
    }

    #[test]
    fn values_are_respelt_and_optional_arguments_filled() {
        assert_eq!(coerced(json!({"id": 7})), Ok(json!({"id": "7", "amount": 1, "cc": null})));
        assert_eq!(
            coerced(json!({"id": "a", "amount": "400", "cc": "b", "any": 1})),
            Ok(json!({"id": "a", "amount": 400, "cc": ["b"], "any": 1}))
        );
    }

    #[test]
    fn wrong_names_and_types_are_miswiring() {
        for (args, problem) in [
            (json!({"order": 7}), "takes no `order` (it takes: id, amount, cc, any)"),
            (json!({}), "requires `id`, which the call lacks"),
            (json!({"id": "a", "amount": "lots"}), r#"wants `amount` to be number, not "lots""#),
        ] {
            assert_eq!(coerced(args), Err(problem.into()));
        }
    }
}
