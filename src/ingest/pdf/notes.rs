//! Text that a PDF holds outside its pages' content.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict};
use hayro_interpret::hayro_syntax::page::Page;

use crate::ingest::limits::Budget;
use crate::ingest::transcript::Transcript;
use crate::ingest::{ReadError, charset};

const ANNOTATION_TEXTS: [(&str, &str); 3] =
    [("Contents", "annotation"), ("TU", "tooltip"), ("V", "form value")];
const EMBEDDED: &str = "an embedded file, which is not read";

pub(super) fn text(dict: &Dict, key: &str) -> Option<String> {
    Some(charset::decode(dict.get::<object::String>(key)?.as_bytes(), None))
}

pub(super) fn annotations(
    page: &Page,
    place: &str,
    transcript: &mut Transcript,
    budget: &mut Budget,
) -> Result<(), ReadError> {
    let Some(annotations) = page.raw().get::<Array>("Annots") else { return Ok(()) };
    for annotation in annotations.iter::<Dict>() {
        for (key, kind) in ANNOTATION_TEXTS {
            if let Some(text) = text(&annotation, key) {
                // Any number of annotations can refer to one string.
                budget.unpack(text.len())?;
                transcript.aside(&text, &format!("{place}, {kind}"));
            }
        }
        if annotation.contains_key("FS") {
            transcript.aside(EMBEDDED, place);
        }
    }
    Ok(())
}

pub(super) fn document(pdf: &Pdf, transcript: &mut Transcript) {
    let metadata = pdf.metadata();
    for (field, bytes) in [
        ("title", &metadata.title),
        ("author", &metadata.author),
        ("subject", &metadata.subject),
        ("keywords", &metadata.keywords),
    ] {
        if let Some(bytes) = bytes {
            transcript.aside(&charset::decode(bytes, None), &format!("PDF metadata, {field}"));
        }
    }
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id());
    let names = catalog.and_then(|catalog| catalog.get::<Dict>("Names"));
    if names.is_some_and(|names| names.contains_key("EmbeddedFiles")) {
        transcript.aside(EMBEDDED, "PDF attachments");
    }
}
