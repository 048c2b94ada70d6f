//! Reads a PDF by following its drawing instructions, to learn how each glyph ends up looking.

mod canvas;
mod cost;
mod filters;
mod loading;
mod notes;
mod page;

use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::xref::XRef;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, TransformExt, interpret_page,
};
use kurbo::Rect;

use super::limits::{self, Budget};
use super::transcript::{Gap, Transcript};
use super::{ReadError, Reading};
use canvas::Canvas;

/// The parser recurses through page trees, forms and objects. Untouched stack costs no memory.
const STACK_BYTES: usize = 256 << 20;

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Reading, ReadError> {
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || limits::contain("PDF", || read_document(bytes, budget)))
            .map_err(|error| ReadError(format!("the PDF reader could not start: {error}")))?;
        reader.join().unwrap_or_else(|_| Err(ReadError("the PDF reader was stopped".into())))
    })
}

fn read_document(bytes: &[u8], budget: &mut Budget) -> Result<Reading, ReadError> {
    loading::charge(bytes, budget)?;
    let pdf = load(bytes.to_vec())?;
    cost::charge(&pdf, budget)?;
    // The interpreter skips layers that are switched off, unless it is shown a catalog without any.
    let unlayered = pdf.xref().has_optional_content_groups().then(blank).transpose()?;
    let mut second_budget = Budget::default();
    let cache = InterpreterCache::new();
    let mut transcript = Transcript::default();
    let (mut glyphs, mut unmapped) = (0, 0);
    for (index, page) in pdf.pages().iter().enumerate() {
        let place = format!("PDF page {}", index + 1);
        let mut canvas = draw(page, pdf.xref(), &cache, budget);
        if let Some(blank) = &unlayered {
            canvas.add_missing(draw(page, blank.xref(), &cache, &mut second_budget));
        }
        glyphs += canvas.glyphs.len();
        unmapped += canvas.glyphs.iter().filter(|glyph| glyph.text.is_none()).count();
        page::transcribe(canvas, &place, &mut transcript)?;
        notes::annotations(page, &place, &mut transcript, budget)?;
        transcript.gap(Gap::Paragraph);
    }
    if glyphs == 0 {
        return Err(ReadError("the PDF holds no text: it may be a scan, or damaged".into()));
    }
    if unmapped * 2 > glyphs {
        return Err(ReadError("the PDF's fonts do not say which characters they draw".into()));
    }
    notes::document(&pdf, &mut transcript);
    Ok(transcript.finish())
}

fn load(bytes: Vec<u8>) -> Result<Pdf, ReadError> {
    Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ReadError("the PDF is encrypted".into()),
        LoadPdfError::Invalid => ReadError("this is not a valid PDF".into()),
    })
}

fn blank() -> Result<Pdf, ReadError> {
    let [catalog, pages, page] = [1, 2, 3].map(pdf_writer::Ref::new);
    let mut pdf = pdf_writer::Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.page(page).parent(pages);
    load(pdf.finish())
}

fn draw<'a, 'b>(
    page: &Page<'a>,
    catalog: &'a XRef,
    cache: &InterpreterCache<'a>,
    budget: &'b mut Budget,
) -> Canvas<'b> {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(false).to_kurbo();
    let mut context = Context::new(transform, area, cache, catalog, InterpreterSettings::default());
    let mut canvas = Canvas::new(area, budget);
    interpret_page(page, &mut context, &mut canvas);
    canvas
}

#[cfg(test)]
pub(super) mod tests;
