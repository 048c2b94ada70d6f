//! Parses HTML a little at a time, so that a limit stops it before the cost has been paid.

use std::cell::Cell;
use std::marker::PhantomData;

use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::{Tracer, TreeBuilderOpts};
use html5ever::{ParseOpts, parse_document};
use scraper::{Html, HtmlTreeSink};

use crate::ingest::ReadError;
use crate::ingest::limits::{
    MAX_HTML_ATTRIBUTES, MAX_HTML_BYTES, MAX_HTML_DEPTH, MAX_HTML_NODES, over, over_size,
};

const CHUNK_BYTES: usize = 1024;

/// Counts the elements that the parser holds open. It searches them for each new tag.
struct OpenElements<Handle>(Cell<usize>, PhantomData<Handle>);

impl<Handle> Tracer for OpenElements<Handle> {
    type Handle = Handle;

    fn trace_handle(&self, _: &Handle) {
        self.0.set(self.0.get() + 1);
    }
}

pub(super) fn parse(source: &str) -> Result<Html, ReadError> {
    if source.len() > MAX_HTML_BYTES {
        return Err(over_size(MAX_HTML_BYTES, "of HTML"));
    }
    check_attributes(source)?;
    // Mail clients run no scripts, so they show what is in `<noscript>`.
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..Default::default() };
    let options = ParseOpts { tree_builder, ..Default::default() };
    let mut parser = parse_document(HtmlTreeSink::new(Html::new_document()), options);
    let mut rest = source;
    while !rest.is_empty() {
        let (chunk, later) = rest.split_at(rest.ceil_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        rest = later;
        let builder = &parser.tokenizer.sink;
        let open = OpenElements(Cell::new(0), PhantomData);
        builder.trace_handles(&open);
        // An open formatting element, such as `<b>`, is held in two lists.
        if open.0.get() > 2 * MAX_HTML_DEPTH {
            return Err(too_deep());
        }
        if builder.sink.0.borrow().tree.values().len() > MAX_HTML_NODES {
            return Err(over(MAX_HTML_NODES, "HTML nodes"));
        }
    }
    Ok(parser.finish())
}

pub(super) fn too_deep() -> ReadError {
    over(MAX_HTML_DEPTH, "levels of HTML nesting")
}

/// The parser compares each attribute of a tag with all those before it.
fn check_attributes(source: &str) -> Result<(), ReadError> {
    let mut attributes = None;
    let mut quote = None;
    for pair in source.as_bytes().windows(2) {
        let is_separator = |byte: u8| byte.is_ascii_whitespace() || byte == b'/';
        match (attributes, quote, pair[0], pair[1]) {
            (None, _, b'<', next) if next.is_ascii_alphabetic() || next == b'/' => {
                attributes = Some(0);
            }
            (None, ..) => {}
            (Some(count), ..) if count > MAX_HTML_ATTRIBUTES => {
                return Err(over(MAX_HTML_ATTRIBUTES, "attributes in one HTML tag"));
            }
            (Some(count), Some(mark), _, next) if next == mark => {
                (attributes, quote) = (Some(count + 1), None);
            }
            (_, Some(_), ..) => {}
            (_, None, b'=', mark @ (b'"' | b'\'')) => quote = Some(mark),
            (_, None, _, b'>') => attributes = None,
            (Some(count), None, byte, next) if is_separator(byte) && !is_separator(next) => {
                attributes = Some(count + 1);
            }
            _ => {}
        }
    }
    Ok(())
}
