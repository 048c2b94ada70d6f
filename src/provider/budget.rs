//! The token cap of a whole command.
//!
//! A call reserves the most that it can cost before it is sent, and gives back the rest afterwards.
//! Spent and reserved tokens together never pass the cap, however many calls are in flight.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

/// OpenAI's Responses API accepts no less, and no call fits in less.
const SHORTEST_REPLY: u64 = 16;

/// What a server's chat template adds to a prompt, until a reply shows that it adds more.
const TEMPLATE_TOKENS: u64 = 256;

#[derive(Debug, Default)]
pub(crate) struct Budget {
    cap: Option<u64>,
    state: Mutex<State>,
    released: Notify,
}

#[derive(Debug, Default)]
struct State {
    spent: u64,
    reserved: u64,
    /// The most by which a call has cost more than its estimate. Unknown until one has been answered.
    surcharge: Option<u64>,
    stopped: Option<Stop>,
}

/// Why no further call is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// A call was refused or cut short for want of tokens.
    Cap,
    Interrupt,
}

/// Tokens set aside for one call. Dropping it unsettled gives them all back.
pub(super) struct Reservation<'a> {
    budget: &'a Budget,
    prompt: u64,
    pub reply_limit: u64,
    held: u64,
}

impl Budget {
    pub fn new(cap: Option<u64>) -> Self {
        Self { cap, ..Self::default() }
    }

    pub fn spent(&self) -> u64 {
        self.state().spent
    }

    pub fn stopped(&self) -> Option<Stop> {
        self.state().stopped
    }

    pub fn stop(&self, reason: Stop) {
        self.state().stopped.get_or_insert(reason);
        self.released.notify_waiters();
    }

    /// Waits until the call fits. `None` means that it never will.
    ///
    /// A reply is shortened only when no other call is in flight, since those usually give most of their
    /// reservation back.
    pub(super) async fn reserve(&self, prompt: u64, wanted: u64) -> Option<Reservation<'_>> {
        let Some(cap) = self.cap else {
            let unlimited = || Reservation { budget: self, prompt, reply_limit: wanted, held: 0 };
            return self.stopped().is_none().then(unlimited);
        };
        loop {
            let released = self.released.notified();
            {
                let mut state = self.state();
                if state.stopped.is_some() {
                    return None;
                }
                let fixed = prompt.saturating_add(state.surcharge.unwrap_or(0));
                let taken = state.spent.saturating_add(state.reserved).saturating_add(fixed);
                let reply_limit = cap.saturating_sub(taken).min(wanted);
                let alone = state.reserved == 0;
                if alone && reply_limit < SHORTEST_REPLY.min(wanted) {
                    drop(state);
                    self.stop(Stop::Cap);
                    return None;
                }
                // The first call goes alone, to learn how this server counts.
                if alone || (reply_limit == wanted && state.surcharge.is_some()) {
                    let held = fixed + reply_limit;
                    state.reserved += held;
                    return Some(Reservation { budget: self, prompt, reply_limit, held });
                }
            }
            released.await;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reservation<'_> {
    /// Pays for an answered call, of which `completion` tokens were the reply.
    pub fn settle(self, total: u64, completion: u64) {
        let foreseen = self.prompt + completion.min(self.reply_limit);
        let mut state = self.budget.state();
        state.spent = state.spent.saturating_add(total);
        state.surcharge = state.surcharge.max(Some(total.saturating_sub(foreseen)));
    }

    /// Pays for a call whose answer was lost. The server may have billed all of it, which a cap must assume.
    pub fn forfeit(self) {
        let mut state = self.budget.state();
        state.spent = state.spent.saturating_add(self.held);
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.state().reserved -= self.held;
        self.budget.released.notify_waiters();
    }
}

/// A high estimate of the prompt tokens in a request's body, for any tokenizer.
pub(super) fn most_prompt_tokens(body: &str) -> u64 {
    TEMPLATE_TOKENS + most_tokens(body)
}

/// Prose packs four or five bytes into a token, and JSON's punctuation two or three. Digits, capitals
/// and the bytes of other scripts can take a token each.
pub(super) fn most_tokens(text: &str) -> u64 {
    let sixths = |byte: u8| match byte {
        b'a'..=b'z' | b' ' => 2,
        b'"' | b':' | b',' | b'{' | b'}' => 3,
        _ => 6,
    };
    text.bytes().map(sixths).sum::<u64>().div_ceil(6)
}
