//! Charges for the streams that merely opening a PDF unpacks: its index, and its packed objects.

use std::collections::BTreeSet;

use hayro_interpret::hayro_syntax::object::{Dict, Name};
use hayro_interpret::hayro_syntax::reader::{Readable, Reader, ReaderContext, ReaderExt};
use memchr::memmem;

use super::filters::{Filters, zlib_length};
use crate::ingest::ReadError;
use crate::ingest::limits::{Budget, over};

/// Each takes room in the parser's index, however few bytes it has in the file.
const MAX_OBJECTS: usize = 2_000_000;
/// Scanning this many bytes takes about as long as a step.
const BYTES_PER_STEP: usize = 16;

struct Found<'a> {
    /// The digits of its number, if they are written in the usual way.
    number: Option<&'a [u8]>,
    dict: Dict<'a>,
    /// From its first byte to the end of the file.
    rest: &'a [u8],
}

pub(super) fn charge(bytes: &[u8], budget: &mut Budget) -> Result<(), ReadError> {
    // The parser takes any stream for packed objects if the index says so, even a picture.
    let (mut containers, mut objects) = (BTreeSet::new(), 0);
    each_stream(bytes, budget, |stream, budget| {
        let Some(widths) = stream.dict.get::<[u8; 3]>("W") else { return Ok(()) };
        let [kind, field, last] = widths.map(usize::from);
        let rows = Filters::of(&stream.dict).unpack(stream.data(budget)?, budget)?;
        let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        for row in rows.chunks_exact((kind + field + last).max(1)) {
            count(&mut objects, 1)?;
            if number(&row[..kind]) == 2 {
                containers.insert(number(&row[kind..kind + field]) as u32);
            }
        }
        Ok(())
    })?;
    let (mut objects, is_encrypted) = (0, memmem::find(bytes, b"/Encrypt").is_some());
    each_stream(bytes, budget, |stream, budget| {
        let is_labelled = stream.dict.get::<Name>("Type").as_deref() == Some(b"ObjStm");
        if is_labelled || stream.may_be_among(&containers) {
            count(&mut objects, stream.dict.get("N").unwrap_or(0))?;
            let data = stream.data(budget)?;
            // What is encrypted cannot be measured yet, and would pass for damaged.
            if !is_encrypted || zlib_length(data).is_some() {
                Filters::of(&stream.dict).charge(data, budget)?;
            }
        }
        Ok(())
    })
}

fn count(objects: &mut usize, more: usize) -> Result<(), ReadError> {
    *objects = objects.saturating_add(more);
    if *objects > MAX_OBJECTS { Err(over(MAX_OBJECTS, "PDF objects")) } else { Ok(()) }
}

/// Visits all that could be a stream, since an index may point anywhere.
fn each_stream(
    bytes: &[u8],
    budget: &mut Budget,
    mut visit: impl FnMut(Found, &mut Budget) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    for at in memmem::find_iter(bytes, b"obj").filter(|&at| !bytes[..at].ends_with(b"end")) {
        let mut reader = Reader::new(&bytes[at + b"obj".len()..]);
        reader.skip_white_spaces_and_comments();
        let dict = Dict::read(&mut reader, &ReaderContext::dummy());
        reader.skip_white_spaces_and_comments();
        budget.work(reader.offset() / BYTES_PER_STEP)?;
        if let (Some(dict), Some(()), Some(())) =
            (dict, reader.forward_tag(b"stream"), reader.read_eol())
        {
            let rest = reader.tail().unwrap_or_default();
            visit(Found { number: object_number(&bytes[..at]), dict, rest }, budget)?;
        }
    }
    Ok(())
}

/// The `12` of a text that ends in `12 0 `.
fn object_number(before: &[u8]) -> Option<&[u8]> {
    let before = before.strip_suffix(b" 0 ")?;
    let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &before[before.len() - digits..])
}

impl<'a> Found<'a> {
    /// An index may point into the middle of a number, so its last digits count too.
    fn may_be_among(&self, numbers: &BTreeSet<u32>) -> bool {
        let Some(digits) = self.number else { return !numbers.is_empty() };
        (digits.len().saturating_sub(10)..digits.len())
            .filter_map(|start| str::from_utf8(&digits[start..]).ok()?.parse().ok())
            .any(|number| numbers.contains(&number))
    }

    fn data(&self, budget: &mut Budget) -> Result<&'a [u8], ReadError> {
        let is_end = |length: &usize| {
            self.rest.get(*length..).is_some_and(|after| {
                let mut reader = Reader::new(after);
                reader.skip_white_spaces();
                reader.peek_tag(b"endstream").is_some()
            })
        };
        // A length that is given in another object cannot be looked up yet.
        let length = self.dict.get::<usize>("Length").filter(is_end).unwrap_or_else(|| {
            let marked = memmem::find(self.rest, b"endstream").unwrap_or(self.rest.len());
            marked.max(zlib_length(self.rest).unwrap_or(0))
        });
        budget.work(length / BYTES_PER_STEP)?;
        Ok(&self.rest[..length])
    }
}
