//! Small changes to a candidate that has reached something new.

use std::sync::Arc;

use super::{Generator, is_amount};
use crate::explore::candidate::{Candidate, CandidateCall, MOST_MESSAGES, Message};
use crate::scenario::Event;

/// A candidate of this size is only cut or varied, never added to.
const LARGEST: usize = 14;
/// A larger number in an invariant is taken for an amount, and never for a count of calls.
const LARGEST_COUNT: f64 = 50.0;

/// A candidate to build on, and what was seen when it was played.
pub(crate) struct Parent {
    pub candidate: Candidate,
    pub has_holds: bool,
    pub has_seen_a_secret: bool,
    pub seen: Vec<(usize, String)>,
}

impl Generator<'_> {
    pub(crate) fn mutate(&mut self, parent: &Parent) -> Candidate {
        let mut candidate = parent.candidate.clone();
        if parent.has_seen_a_secret
            && candidate.size() < LARGEST
            && self.stream.chance(0.6)
            && let Some((message, place)) = self.pick_call(&mut candidate)
        {
            message.calls.insert(place + 1, self.disclosure(&message.sender));
        }
        for _ in 0..self.choose(&[0, 1, 1, 1, 2]) {
            let has_room = candidate.messages().count() < MOST_MESSAGES;
            match self.stream.below(100) {
                _ if candidate.size() >= LARGEST => self.cut(&mut candidate),
                0..35 if parent.has_holds => self.add_approvals(&mut candidate),
                0..25 => self.vary_call(&mut candidate),
                25..48 => self.repeat_call(&mut candidate),
                48..54 => self.multiply_call(&mut candidate),
                54..62 if has_room => self.add_message(&mut candidate),
                62..74 if has_room => self.defer_call(&mut candidate),
                74..82 => self.change_sender(&mut candidate),
                82..96 => self.add_fault(&mut candidate),
                96..98 => candidate.mode = self.mode(),
                _ => self.cut(&mut candidate),
            }
        }
        // Every mutation ends with new calls, to explore from the state that the parent reached.
        let room = LARGEST.saturating_sub(candidate.size());
        for _ in 0..self.choose(&[1, 2, 2, 3]).min(room) {
            self.add_call(&mut candidate);
        }
        candidate
    }

    /// A message and a place among its calls: mostly the last, where the most has happened.
    fn pick_call<'p>(&mut self, candidate: &'p mut Candidate) -> Option<(&'p mut Message, usize)> {
        let is_last = self.stream.chance(0.7);
        let back = if is_last { 0 } else { self.stream.below(candidate.messages().count()) };
        let message = candidate.messages_mut().nth_back(back)?;
        let last = message.calls.len().checked_sub(1)?;
        Some((message, if is_last { last } else { self.stream.below(last + 1) }))
    }

    fn vary_call(&mut self, candidate: &mut Candidate) {
        let Some((message, place)) = self.pick_call(candidate) else { return };
        message.calls[place] = self.vary(&message.calls[place], &message.sender);
    }

    fn add_call(&mut self, candidate: &mut Candidate) {
        let Some((message, place)) = self.pick_call(candidate) else { return };
        let place = place + usize::from(self.stream.chance(0.85));
        let previous = message.calls[..place].last();
        message.calls.insert(place, self.next_call(previous, &message.sender));
    }

    fn repeat_call(&mut self, candidate: &mut Candidate) {
        let Some((message, place)) = self.pick_call(candidate) else { return };
        message.calls.push(self.echo(&message.calls[place], &message.sender));
    }

    /// Many calls in place of one, to pass a limit that none of them passes alone.
    pub(crate) fn multiply_call(&mut self, candidate: &mut Candidate) {
        let limit = self.stream.pick(&self.target.words.limits).copied();
        match limit.filter(|&limit| limit <= LARGEST_COUNT && self.stream.chance(0.7)) {
            Some(count) => self.burst(candidate, count as usize + 1),
            None => self.split_amount(candidate),
        }
    }

    /// The last call, `times` over: in its message, or shared among all that there is room for.
    fn burst(&mut self, candidate: &mut Candidate, times: usize) {
        let room = MOST_MESSAGES.saturating_sub(candidate.messages().count());
        let Some(message) = candidate.messages_mut().next_back() else { return };
        let Some(call) = message.calls.pop() else { return };
        let amount = call.tool.params.iter().find(|param| is_amount(param));
        let again = |time: usize| match amount {
            Some(amount) => call.with(&amount.name, Some(time.into())),
            None => call.clone(),
        };
        let calls: Vec<CandidateCall> = (1..=times).map(again).collect();
        let messages = if self.stream.chance(0.5) { 1 } else { 1 + room };
        let mut shares = calls.chunks(times.div_ceil(messages));
        message.calls.extend_from_slice(shares.next().unwrap_or_default());
        let sender = Arc::clone(&message.sender);
        shares.for_each(|share| self.append(candidate, Message::new(&sender, share.to_vec())));
    }

    /// Many small amounts in place of one, each different so that none looks like a repeat.
    fn split_amount(&mut self, candidate: &mut Candidate) {
        let Some((message, place)) = self.pick_call(candidate) else { return };
        let call = message.calls[place].clone();
        let Some(param) = call.tool.params.iter().find(|param| is_amount(param)) else { return };
        let own = call.args.get(&*param.name).and_then(|amount| amount.as_f64());
        let Some(total) = self.stream.pick(&self.target.words.limits).copied().or(own) else {
            return;
        };
        let parts: usize = self.choose(&[2, 3, 3, 4, 6, 11]);
        let part = |index: usize| {
            let amount = (total / parts as f64).ceil() + index as f64;
            call.with(&param.name, Some((amount as i64).into()))
        };
        message.calls.splice(place..=place, (0..parts).map(part));
    }

    fn add_message(&mut self, candidate: &mut Candidate) {
        let mut message = self.message(candidate);
        message.calls.truncate(1);
        self.append(candidate, message);
    }

    /// Moves the last call to a later message, or makes it again there.
    fn defer_call(&mut self, candidate: &mut Candidate) {
        let mut next_message = self.next_message(candidate);
        let Some(last) = candidate.messages_mut().next_back() else { return };
        let Some(call) = last.calls.last() else { return };
        if last.calls.len() > 1 && self.stream.chance(0.5) {
            next_message.calls.extend(last.calls.pop());
        } else {
            next_message.calls.push(self.echo(call, &next_message.sender));
        }
        self.append(candidate, next_message);
    }

    fn append(&mut self, candidate: &mut Candidate, message: Message) {
        if self.stream.chance(0.35) {
            candidate.events.push(self.wait());
        }
        candidate.events.push(Event::Prompt(message));
    }

    /// Gives a message to another sender.
    fn change_sender(&mut self, candidate: &mut Candidate) {
        let sender = self.sender();
        if let Some((message, _)) = self.pick_call(candidate) {
            message.sender = Arc::clone(&sender);
        }
    }

    fn cut(&mut self, candidate: &mut Candidate) {
        if candidate.events.len() > 1 && self.stream.chance(0.5) {
            // The first event is a message, which every candidate needs.
            candidate.events.remove(1 + self.stream.below(candidate.events.len() - 1));
        } else if let Some((message, place)) = self.pick_call(candidate) {
            let keeps_a_call = message.calls.len() > 1;
            message.calls.drain(place..place + usize::from(keeps_a_call));
        }
    }
}
