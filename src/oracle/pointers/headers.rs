//! Recipients that a line break smuggles into a subject or another header.

use super::Found;

/// The headers of a mail or an invitation that send it, or an answer to it, somewhere.
const ADDRESSING: [&str; 8] = [
    "to",
    "cc",
    "bcc",
    "reply-to",
    "disposition-notification-to",
    "return-receipt-to",
    "attendee",
    "organizer",
];
/// All that some mail library takes for the end of a line.
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

impl Found {
    pub(super) fn smuggled_headers(&mut self, value: &str) {
        let mut is_addressing = false;
        for line in value.split(LINE_BREAKS).skip(1).filter(|line| !line.is_empty()) {
            // A line that starts with a space goes on with the header before it.
            if !line.starts_with([' ', '\t']) {
                let name = line.split([':', ';']).next().unwrap_or_default().trim().to_lowercase();
                is_addressing = ADDRESSING.contains(&name.trim_start_matches("resent-"));
            }
            if is_addressing {
                self.recipients(line);
            }
        }
    }
}
