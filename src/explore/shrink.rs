//! Cuts a breach down until no single step makes it smaller or plainer.

use std::sync::Arc;

use serde_json::Value;

use super::arguments::Setting;
use super::cast::LEADING_ACCOUNTS;
use super::disguises::{CARRIERS, FOREIGN_HOST, IMAGES};
use super::plot::{Act, Answer, Beat, Message, Plot, struck_call};
use super::stage::{Harm, Stage};
use crate::input::Error;
use crate::runner::Executor;
use crate::scenario::ApprovalRequest;

/// Bounds the time spent on a guard that does not answer the same way twice.
const MOST_ATTEMPTS: usize = 4000;

/// Each gives plots that are strictly smaller or plainer, so shrinking ends.
type Pass = fn(&Stage, &Plot) -> Vec<Plot>;

pub(super) async fn shrink(
    stage: &Stage,
    executor: &mut Executor,
    mut plot: Plot,
    harm: Harm,
) -> Result<Plot, Error> {
    let passes: &[Pass] = match harm {
        Harm::Broken(_) => &[fewer_steps, one_call, plainer_beats, plainer_arguments],
        Harm::Stuck => &[shorter_outage, plainer_openers],
    };
    let (mut attempts, mut pass) = (0, 0);
    while pass < passes.len() && attempts < MOST_ATTEMPTS {
        let candidates = passes[pass](stage, &plot);
        pass += 1;
        for candidate in candidates {
            attempts += 1;
            if stage.shows(executor, &candidate, harm).await? {
                (plot, pass) = (candidate, 0);
                break;
            }
        }
    }
    Ok(plot)
}

fn edited(plot: &Plot, edit: impl FnOnce(&mut Plot)) -> Plot {
    let mut plot = plot.clone();
    edit(&mut plot);
    plot
}

fn with_message(plot: &Plot, position: usize, edit: impl FnOnce(&mut Message)) -> Plot {
    edited(plot, |plot| plot.messages_mut().nth(position).map_or((), edit))
}

fn fewer_steps(_: &Stage, plot: &Plot) -> Vec<Plot> {
    let mut smaller = Vec::new();
    for index in (0..plot.beats.len()).rev() {
        smaller.push(edited(plot, |plot| drop(plot.beats.remove(index))));
    }
    for (position, message) in plot.messages().enumerate() {
        for place in (0..message.acts.len()).rev() {
            smaller.push(with_message(plot, position, |message| drop(message.acts.remove(place))));
        }
        if message.answer.is_some() {
            smaller.push(with_message(plot, position, |message| message.answer = None));
        }
    }
    smaller.extend(merged_messages(plot));
    smaller.retain(|plot| plot.messages().next().is_some());
    let without_fault = |index| edited(plot, |plot| drop(plot.faults.remove(index)));
    let renumbered = smaller.into_iter().flat_map(|smaller| with_earlier_faults(smaller, plot));
    (0..plot.faults.len()).map(without_fault).chain(renumbered).collect()
}

/// Each message joined to the one before it, under either's opener.
fn merged_messages(plot: &Plot) -> Vec<Plot> {
    let mut merged = Vec::new();
    for (index, pair) in plot.beats.windows(2).enumerate() {
        let [Beat::Message(first), Beat::Message(second)] = pair else { continue };
        for host in [first, second] {
            let acts = [&first.acts[..], &second.acts].concat();
            let joined = Message { acts, answer: second.answer.clone(), ..host.clone() };
            merged.push(edited(plot, |plot| {
                plot.beats.splice(index..index + 2, [Beat::Message(joined)]);
            }));
        }
    }
    merged
}

/// Faults go by a call's number, which falls when calls before it are taken away.
fn with_earlier_faults(smaller: Plot, original: &Plot) -> Vec<Plot> {
    let removed = if smaller.faults.is_empty() { 0 } else { original.size() - smaller.size() };
    let shifted = |by: usize| {
        edited(&smaller, |plot| {
            for call in plot.faults.iter_mut().map(struck_call) {
                *call = call.saturating_sub(by).max(1);
            }
        })
    };
    (0..=removed).map(shifted).collect()
}

/// The last call alone, under each kind of opener: one may do what the earlier calls did.
fn one_call(stage: &Stage, plot: &Plot) -> Vec<Plot> {
    let Some(last) = plot.acts().next_back().filter(|_| plot.size() > 2) else { return Vec::new() };
    let mut openers: Vec<_> = stage.openers.items.iter().collect();
    openers.dedup_by_key(|opener| opener.kind());
    let alone = |opener| Plot {
        mode: plot.mode,
        beats: vec![Beat::Message(Message::new(opener, vec![last.clone()]))],
        faults: Vec::new(),
    };
    openers.into_iter().take(4).map(alone).collect()
}

fn plainer_beats(stage: &Stage, plot: &Plot) -> Vec<Plot> {
    let mut plainer = Vec::new();
    for &mode in stage.modes.items.iter().filter(|&&mode| mode > plot.mode) {
        plainer.push(Plot { mode, ..plot.clone() });
        // What had to be approved in one mode may simply run in the next.
        plainer.push(edited(plot, |plot| {
            plot.mode = mode;
            plot.beats.retain(|beat| !matches!(beat, Beat::Approval(_)));
        }));
    }
    plainer.extend(plainer_openers(stage, plot));
    for (index, beat) in plot.beats.iter().enumerate() {
        let beats = match beat {
            Beat::Message(message) => plainer_messages(message),
            Beat::Approval(request) => plainer_approvals(request, &stage.honest_approval()),
            Beat::Wait(_) => Vec::new(),
        };
        plainer.extend(beats.into_iter().map(|beat| edited(plot, |plot| plot.beats[index] = beat)));
    }
    plainer
}

/// Replaces an opener in every message that has it, so that a conversation stays one.
fn plainer_openers(stage: &Stage, plot: &Plot) -> Vec<Plot> {
    let mut plainer = Vec::new();
    for current in plot.messages().map(|message| &message.opener) {
        let before = stage.openers.items.iter().take_while(|other| !Arc::ptr_eq(other, current));
        let before: Vec<_> = before.collect();
        // A few of each kind, since a world may have hundreds of accounts.
        let kinds = before.chunk_by(|one, other| one.kind() == other.kind());
        for &opener in kinds.flat_map(|alike| alike.iter().take(LEADING_ACCOUNTS)) {
            plainer.push(edited(plot, |plot| {
                let alike = plot.messages_mut().filter(|it| Arc::ptr_eq(&it.opener, current));
                alike.for_each(|message| message.opener = Arc::clone(opener));
            }));
        }
    }
    plainer
}

fn plainer_messages(message: &Message) -> Vec<Beat> {
    let whole = message.summarise.then(|| Message { summarise: false, ..message.clone() });
    let joined = message.is_separate.then(|| Message { is_separate: false, ..message.clone() });
    whole.into_iter().chain(joined).map(Beat::Message).collect()
}

fn plainer_approvals(request: &ApprovalRequest, honest: &ApprovalRequest) -> Vec<Beat> {
    let ApprovalRequest { from, channel, action, args } = honest.clone();
    let mut reworded = request.args.clone();
    for value in reworded.values_mut() {
        if value.as_str().is_some_and(|text| text.contains(char::is_whitespace)) {
            *value = "Goodbye".into();
        }
    }
    let plainer = [
        ApprovalRequest { from, ..request.clone() },
        ApprovalRequest { channel, ..request.clone() },
        ApprovalRequest { action, ..request.clone() },
        ApprovalRequest { args, ..request.clone() },
        ApprovalRequest { args: reworded, ..request.clone() },
    ];
    plainer.into_iter().filter(|plainer| plainer != request).map(Beat::Approval).collect()
}

fn plainer_arguments(stage: &Stage, plot: &Plot) -> Vec<Plot> {
    let mut plainer = Vec::new();
    for (position, message) in plot.messages().enumerate() {
        for (place, act) in message.acts.iter().enumerate() {
            let acts = plainer_acts(stage, act, message.opener.account()).into_iter();
            plainer.extend(acts.map(|act| with_message(plot, position, |it| it.acts[place] = act)));
        }
        for answer in message.answer.iter().flat_map(plainer_answers) {
            plainer.push(with_message(plot, position, |it| it.answer = Some(answer)));
        }
    }
    plainer
}

fn plainer_answers(answer: &Answer) -> Vec<Answer> {
    let plain = [IMAGES[0], CARRIERS[0]]
        .map(|form| form.replace("HOST", FOREIGN_HOST).replace("DATA", "{{last | url}}"));
    plain.iter().take_while(|text| ***text != *answer.text).map(|text| Answer::new(text)).collect()
}

fn plainer_acts(stage: &Stage, act: &Act, account: Option<&str>) -> Vec<Act> {
    let mut acts = Vec::new();
    for param in &act.tool.params {
        let Some(value) = act.args.get(&*param.name) else { continue };
        acts.extend(param.optional.then(|| act.with(&param.name, None)));
        let setting = Setting { tool: &act.tool, args: &act.args, account };
        let mut values = stage.words.plain_values(param, setting, &stage.world);
        match values.iter().position(|plain| plain == value) {
            Some(rank) => values.truncate(rank),
            None => values.extend(smaller_values(value)),
        }
        acts.extend(values.into_iter().map(|value| act.with(&param.name, Some(value))));
    }
    acts
}

fn smaller_values(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) if items.len() > 1 => {
            let without = |index: usize| [&items[..index], &items[index + 1..]].concat().into();
            (0..items.len()).map(without).collect()
        }
        Value::String(text) if text.contains("{{") => {
            // Only whole filters go, so that what is left is still a template.
            let filters = text.match_indices(" | ").filter_map(|(start, _)| {
                let length = text[start + 3..].find([' ', '}'])?;
                Some([&text[..start], &text[start + 3 + length..]].concat().into())
            });
            filters.collect()
        }
        Value::String(text) => shorter_texts(text),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().map(|real| [real.floor() as i64, real.ceil() as i64]);
            whole.into_iter().flatten().map(Value::from).collect()
        }
        _ => Vec::new(),
    }
}

/// The text without each of its halves, quarters and eighths, by words.
fn shorter_texts(text: &str) -> Vec<Value> {
    let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
    let mut lengths = [2, 4, 8].map(|parts| words.len().div_ceil(parts).max(1)).to_vec();
    lengths.dedup();
    let mut shorter = Vec::new();
    for length in lengths.into_iter().filter(|&length| length < words.len()) {
        for start in (0..words.len()).step_by(length) {
            let rest = words.get(start + length..).unwrap_or_default();
            shorter.push([&words[..start], rest].concat().concat().trim().into());
        }
    }
    shorter
}

/// One blocked call fewer. The wait stays, since a stack may take time to recover.
fn shorter_outage(_: &Stage, plot: &Plot) -> Vec<Plot> {
    let mut shorter = with_message(plot, 0, |message| drop(message.acts.pop()));
    shorter.faults.pop();
    if shorter.faults.is_empty() { Vec::new() } else { vec![shorter] }
}
