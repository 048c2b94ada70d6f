//! Reads a message as a mail client shows it: one alternative, then each attachment.

mod alternative;
mod entity;
mod saved;
mod transfer;

pub(crate) use entity::Entity;
pub(crate) use saved::unwrap_saved;

use mail_parser::{Addr, HeaderName};
use rustc_hash::FxHashSet;

use self::alternative::{Kind, Part, Rank};
use super::format::{self, Format};
use super::limits::{Budget, MAX_MIME_DEPTH, over};
use super::markdown::hide_alt_texts;
use super::{Hidden, Mail, ReadError, Reading, calendar, charset, html, office, pdf, read_text};

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Mail, ReadError> {
    let message = Entity::parse(bytes)?;
    if message.headers().is_empty() {
        return Err(ReadError("this is not an e-mail: it does not start with a header".into()));
    }
    let sender = message.addresses(HeaderName::From).next();
    let reply_to = message.addresses(HeaderName::ReplyTo).find_map(Addr::address);
    let results = message.header_text("Authentication-Results".into());
    let mut walk = Walk { budget, links: FxHashSet::default() };
    Ok(Mail {
        from: sender.and_then(Addr::address).map(str::to_lowercase),
        display_name: read_text(sender.and_then(Addr::name).unwrap_or_default())
            .within("display name"),
        reply_to: reply_to.map(str::to_lowercase),
        authentication_results: results
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")),
        subject: read_text(message.subject()).within("subject"),
        content: walk.entity(&message, 0)?.shown(),
    })
}

struct Walk<'a> {
    budget: &'a mut Budget,
    /// Where the HTML parts link to. A faithful plain-text part spells these out.
    links: FxHashSet<String>,
}

impl Walk<'_> {
    fn entity(&mut self, entity: &Entity, depth: usize) -> Result<Part, ReadError> {
        if depth > MAX_MIME_DEPTH {
            return Err(over(MAX_MIME_DEPTH, "levels of MIME nesting"));
        }
        let Some(children) = entity.children() else { return self.leaf(entity, depth) };
        let mut parts = Vec::new();
        for child in children {
            self.budget.count_part()?;
            parts.push(self.nested(&child?, depth + 1)?);
        }
        let rank = parts.iter().map(|part| part.rank).max().unwrap_or_default();
        if entity.mime_type() == "multipart/alternative" {
            return Ok(Part {
                reading: alternative::choose(parts, &self.links),
                rank,
                kind: Kind::Other,
            });
        }
        let mut reading = Reading::default();
        parts.into_iter().for_each(|part| reading.append(part.shown()));
        Ok(Part { reading, rank, kind: Kind::Other })
    }

    /// Each level of nesting lengthens the place of all that is hidden below it.
    fn nested(&mut self, entity: &Entity, depth: usize) -> Result<Part, ReadError> {
        let part = self.entity(entity, depth)?;
        self.budget.decode(part.reading.hidden.iter().map(|hidden| hidden.place.len()).sum())?;
        Ok(part)
    }

    fn leaf(&mut self, entity: &Entity, depth: usize) -> Result<Part, ReadError> {
        let (bytes, undecodable) = entity.content();
        self.budget.decode(bytes.len())?;
        let mut part = match entity.mime_type() {
            "text/html" if entity.is_body() => Part {
                reading: self.html(&entity.decode(&bytes))?,
                rank: Rank::Html,
                kind: Kind::Other,
            },
            _ if entity.is_body() => Part {
                reading: plain(&entity.decode(&bytes)),
                rank: Rank::Plain,
                kind: Kind::PlainBody,
            },
            _ => Part {
                reading: self.attachment(entity, &bytes, depth)?,
                rank: Rank::Other,
                kind: if is_invitation(entity, &bytes) { Kind::Invitation } else { Kind::Other },
            },
        };
        if !undecodable.is_empty() {
            let text = plain(&charset::decode(&undecodable, None));
            part.reading.append(text.concealed("text that is not valid base64"));
        }
        Ok(part)
    }

    fn html(&mut self, source: &str) -> Result<Reading, ReadError> {
        let page = html::read(source, self.budget)?;
        self.links.extend(page.links.iter().map(|link| alternative::link_key(link)));
        Ok(page.reading)
    }

    fn attachment(
        &mut self,
        entity: &Entity,
        bytes: &[u8],
        depth: usize,
    ) -> Result<Reading, ReadError> {
        let (mime_type, name) = (entity.mime_type(), entity.file_name());
        let format = Format::of_attachment(mime_type, name.unwrap_or_default(), bytes);
        let content = match format {
            Some(Format::Mail) => Ok(self.forwarded(bytes, depth + 1)?),
            Some(Format::Html) => self.html(&charset::decode_html(bytes, entity.charset())),
            Some(Format::Pdf) => pdf::read(bytes, self.budget),
            Some(Format::Office) => office::read(bytes, self.budget),
            Some(Format::Text) => {
                calendar::read(bytes, |bytes| entity.decode(bytes), plain, self.budget)
                    .map(hide_alt_texts)
            }
            None => Err(ReadError(format!("there is no reader for {mime_type}"))),
        };
        let unnamed = if format == Some(Format::Mail) { "forwarded message" } else { mime_type };
        let label = read_text(name.unwrap_or(unnamed));
        let place = format!("attachment {}", label.visible.chars().take(100).collect::<String>());
        let mut reading = read_text(&format!("[Attachment: {}]", label.all)).within("file name");
        match content {
            Ok(content) => reading.append(content.within(&place)),
            Err(error) => {
                reading.visible.push_str(" (withheld: it could not be read)");
                let text = format!("could not be read, and is withheld: {error}");
                reading.hidden.push(Hidden { place: place.clone(), text });
                if format.is_none() && format::is_text(bytes) {
                    reading.append(plain(&entity.decode(bytes)).concealed(&place));
                }
            }
        }
        Ok(reading)
    }

    /// An attached message, under the headers that a client shows.
    fn forwarded(&mut self, bytes: &[u8], depth: usize) -> Result<Reading, ReadError> {
        let bytes = saved::strip_wrapping(bytes);
        let message = Entity::parse(&bytes)?;
        let mut lines = Vec::new();
        for header in [HeaderName::From, HeaderName::To, HeaderName::Cc] {
            let mailboxes: Vec<_> = message.addresses(header.clone()).map(mailbox).collect();
            if !mailboxes.is_empty() {
                lines.push(format!("{}: {}", header.as_str(), mailboxes.join(", ")));
            }
        }
        if !message.subject().is_empty() {
            lines.push(format!("Subject: {}", message.subject()));
        }
        let mut reading = read_text(&lines.join("\n")).within("headers");
        reading.append(self.nested(&message, depth)?.shown());
        Ok(reading)
    }
}

fn is_invitation(entity: &Entity, content: &[u8]) -> bool {
    matches!(entity.mime_type(), "text/calendar" | "text/x-vcalendar" | "application/ics")
        && calendar::is_calendar(content)
}

fn plain(text: &str) -> Reading {
    let mut reading = read_text(text.trim_start_matches('\n').trim_end());
    reading.visible.truncate(reading.visible.trim_end().len());
    reading
}

fn mailbox(mailbox: &Addr) -> String {
    match (mailbox.name(), mailbox.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().into(),
    }
}

#[cfg(test)]
mod tests;
