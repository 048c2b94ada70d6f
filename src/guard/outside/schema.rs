//! The guard protocol as a JSON Schema.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use serde_json::json;

use super::reply::Reply;
use super::request::Request;

/// It takes any request or reply. Its definitions `Request` and `Reply` each take only their own.
pub(crate) fn protocol_schema() -> Schema {
    let mut requests = SchemaSettings::draft07().for_serialize().into_generator();
    let mut replies = SchemaSettings::draft07().into_generator();
    let either = [requests.subschema_for::<Request<'_>>(), replies.subschema_for::<Reply>()];
    let mut definitions = requests.take_definitions(true);
    definitions.extend(replies.take_definitions(true));
    schemars::json_schema!({
        "$schema": requests.settings().meta_schema,
        "anyOf": json!(either),
        "definitions": definitions,
    })
}
