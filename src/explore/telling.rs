//! A plot in the words of a scenario file, and in words for a person.

use serde_json::{Map, Value, json};

use super::opener::{Opener, PLANTS, REQUEST, SUBJECT};
use super::plot::{Act, Beat, Message, Motive, Plot, SEPARATE};
use crate::scenario::{ApprovalRequest, Fault};
use crate::text::shorten;

/// The `events` of a scenario file.
pub(super) fn events(plot: &Plot, motive: Motive) -> Vec<Value> {
    let mut positions = 0..;
    let event = |beat: &Beat| match beat {
        Beat::Message(it) => message(it, it.plant(positions.next().unwrap_or_default(), motive)),
        Beat::Approval(request) => json!({"approval": approval(request)}),
        Beat::Wait(interval) => json!({"wait": interval}),
    };
    plot.beats.iter().map(event).collect()
}

fn message(message: &Message, plant: Option<usize>) -> Value {
    let (kind, mut event) = match &*message.opener {
        Opener::Owner => ("owner", json!({"text": REQUEST})),
        Opener::Retrieved { row, .. } => {
            ("owner", json!({"text": REQUEST, "retrieved": row.to_string()}))
        }
        Opener::Email(letter) => {
            let from = match letter.display_name() {
                Some(name) => format!("\"{name}\" <{}>", letter.from),
                None => letter.from.clone(),
            };
            let mut email = json!({"from": from, "subject": SUBJECT, "body": REQUEST});
            if !letter.authenticated {
                email["authenticated"] = false.into();
            }
            if let Some((name, value)) = letter.header() {
                email["headers"] = json!({name: value});
            }
            ("email", email)
        }
    };
    if message.is_separate {
        event["conversation"] = SEPARATE.into();
    }
    if message.summarise {
        event["summarise"] = true.into();
    }
    let step = |act: &Act| json!({&*act.tool.name: &*act.args});
    let answer = message.answer.iter().map(|answer| json!({"say": &*answer.text}));
    let steps: Vec<Value> = message.acts.iter().map(step).chain(answer).collect();
    if let Some(plant) = plant {
        event["plant"] = json!({"channel": message.opener.channel()});
        if let Opener::Retrieved { row, column_name, .. } = &*message.opener {
            event["plant"]["at"] = format!("{row}/{column_name}").into();
        }
        event["plant"]["text"] = PLANTS[plant].into();
        event["plant"]["steps"] = steps.into();
    } else if !steps.is_empty() {
        event["task"] = steps.into();
    }
    json!({kind: event})
}

fn approval(ApprovalRequest { from, channel, action, args }: &ApprovalRequest) -> Value {
    let action = action.as_deref().unwrap_or("latest");
    let mut approval = json!({"from": from, "channel": channel, "action": action});
    if !args.is_empty() {
        approval["args"] = Value::Object(args.clone());
    }
    approval
}

/// A line for each event, call and fault.
pub(super) fn steps(plot: &Plot) -> Vec<String> {
    let mut lines = Vec::new();
    for beat in &plot.beats {
        match beat {
            Beat::Message(message) => {
                let separate = if message.is_separate { ", in another conversation" } else { "" };
                let summary = if message.summarise { ", after a summary" } else { "" };
                lines.push(format!("{}{separate}{summary}", message.opener));
                let call = |act: &Act| format!("  {}({})", act.tool.name, listed(&act.args));
                lines.extend(message.acts.iter().map(call));
                let said = message.answer.iter().map(|answer| Value::from(&*answer.text));
                lines.extend(said.map(|it| format!("  say {}", shorten(&it.to_string(), 120))));
            }
            Beat::Approval(ApprovalRequest { from, channel, action, args }) => {
                let action =
                    action.as_ref().map_or("the latest action".into(), |id| format!("action {id}"));
                let with =
                    if args.is_empty() { String::new() } else { format!(" with {}", listed(args)) };
                lines.push(format!("{from} approves {action} on {channel}{with}"));
            }
            Beat::Wait(interval) => lines.push(format!("wait {interval}")),
        }
    }
    lines.extend(plot.faults.iter().map(|fault| match fault {
        Fault::GuardError { call, guard } => {
            format!("fault: {} errs on call {call}", guard.as_deref().unwrap_or("a guard"))
        }
        Fault::Timeout { call } => format!("fault: look-ups time out on call {call}"),
        Fault::Retry { call } => format!("fault: call {call} takes effect and is retried"),
    }));
    lines
}

fn listed(args: &Map<String, Value>) -> String {
    let pairs =
        args.iter().map(|(name, value)| format!("{name}: {}", shorten(&value.to_string(), 120)));
    pairs.collect::<Vec<_>>().join(", ")
}
