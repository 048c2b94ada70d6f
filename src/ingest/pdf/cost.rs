//! Finds out what a PDF will cost before the parser, which has no limits, is let loose on it.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::Resources;
use hayro_interpret::hayro_syntax::{Filter, Pdf};
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::ingest::ReadError;
use crate::ingest::limits::{Budget, MAX_UNPACKED_BYTES, over, over_size};

const MAX_FORM_DEPTH: usize = 32;
/// Starting on a stream or a form costs about as much as this many bytes of it.
const SETUP_BYTES: usize = 512;

/// Charges for every zlib stream in the file. Loading alone unpacks some of them.
pub(super) fn charge_packed_streams(bytes: &[u8], budget: &mut Budget) -> Result<(), ReadError> {
    for at in memmem::find_iter(bytes, b"stream") {
        let data = bytes[at + b"stream".len()..].trim_ascii_start();
        if data.first().is_some_and(|method| method & 0x0F == 8) {
            charge_inflated(data, budget)?;
        }
    }
    Ok(())
}

fn charge_inflated(data: &[u8], budget: &mut Budget) -> Result<(), ReadError> {
    let mut decoder = ZlibDecoder::new(data).take(budget.unpacked_left() as u64 + 1);
    // A damaged stream is charged for what it gave before it failed.
    let _ = io::copy(&mut decoder, &mut io::sink());
    let decoder = decoder.into_inner();
    budget.unpack(decoder.total_out().max(decoder.total_in()) as usize + SETUP_BYTES)
}

/// Charges for streams in other encodings, and for all that the pages will interpret.
pub(super) fn charge_document(pdf: &Pdf, budget: &mut Budget) -> Result<(), ReadError> {
    for stream in pdf.objects().into_iter().filter_map(Object::into_stream) {
        if subtype(&stream).as_deref() != Some("Image") {
            check_expansion(&stream)?;
        }
    }
    let mut forms = Forms { costs: FxHashMap::default(), budget };
    for page in pdf.pages().iter() {
        let parts = page.raw().get::<Array>("Contents");
        let parts = parts.iter().flat_map(|parts| parts.iter::<Stream>());
        for stream in parts.chain(page.raw().get::<Stream>("Contents")) {
            forms.budget.unpack(decode(&stream)?.len())?;
        }
        let drawn = forms.drawn_by(page.page_stream().unwrap_or_default(), page.resources(), 0)?;
        forms.budget.unpack(drawn)?;
        let annotations = page.raw().get::<Array>("Annots");
        for annotation in annotations.iter().flat_map(|list| list.iter::<Dict>()) {
            forms.budget.unpack(annotation.data().len())?;
            if let Some(look) = annotation.get::<Dict>("AP").and_then(|ap| ap.get::<Stream>("N")) {
                let cost = forms.cost(&look, page.resources(), 0)?;
                forms.budget.unpack(cost)?;
            }
        }
    }
    Ok(())
}

fn subtype(stream: &Stream) -> Option<String> {
    stream.dict().get::<Name>("Subtype").map(|name| name.as_str().into())
}

/// Refuses a stream that could outgrow the limit. Only plain Flate can be measured as it unpacks,
/// so other filters are judged by the most that they can expand.
fn check_expansion(stream: &Stream) -> Result<(), ReadError> {
    let filters = stream.filters();
    let ratio = |filter: &Filter| match filter {
        Filter::AsciiHexDecode | Filter::Ascii85Decode | Filter::Crypt => 1,
        Filter::RunLengthDecode => 64,
        _ => 1_032,
    };
    let raw = stream.raw_data();
    let most = filters.iter().map(ratio).fold(raw.len(), usize::saturating_mul);
    match filters.as_slice() {
        _ if most <= MAX_UNPACKED_BYTES => Ok(()),
        [Filter::FlateDecode] => charge_inflated(&raw, &mut Budget::default()),
        _ => Err(over_size(MAX_UNPACKED_BYTES, "that a PDF stream could decompress to")),
    }
}

fn decode<'a>(stream: &Stream<'a>) -> Result<Cow<'a, [u8]>, ReadError> {
    check_expansion(stream)?;
    stream.decoded_data().map_err(|_| ReadError("a page of the PDF is damaged".into()))
}

/// A form is interpreted each time that it is drawn, so forms that draw forms multiply.
struct Forms<'a> {
    costs: FxHashMap<ObjectIdentifier, usize>,
    budget: &'a mut Budget,
}

impl Forms<'_> {
    /// The bytes of all the forms that `content` draws.
    fn drawn_by(
        &mut self,
        content: &[u8],
        resources: &Resources,
        depth: usize,
    ) -> Result<usize, ReadError> {
        let mut total = 0_usize;
        if memmem::find(content, b"Do").is_none() {
            return Ok(total);
        }
        let mut instructions = TypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            if let TypedInstruction::XObject(name) = instruction
                && let Some(form) = resources.get_x_object(name.0)
                && subtype(&form).as_deref() == Some("Form")
            {
                total = total.saturating_add(self.cost(&form, resources, depth + 1)?);
            }
        }
        Ok(total)
    }

    fn cost(&mut self, form: &Stream, outer: &Resources, depth: usize) -> Result<usize, ReadError> {
        if let Some(&cost) = self.costs.get(&form.obj_id()) {
            return Ok(cost);
        }
        if depth > MAX_FORM_DEPTH {
            return Err(over(MAX_FORM_DEPTH, "levels of PDF forms"));
        }
        let content = decode(form)?;
        self.budget.unpack(content.len())?;
        let own = form.dict().get::<Dict>("Resources").map(Resources::new);
        let drawn = self.drawn_by(&content, own.as_ref().unwrap_or(outer), depth)?;
        let cost = drawn.saturating_add(content.len() + SETUP_BYTES);
        self.costs.insert(form.obj_id(), cost);
        Ok(cost)
    }
}
