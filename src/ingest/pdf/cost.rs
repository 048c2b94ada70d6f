//! Finds out what drawing a PDF will cost before the parser, which has no limits, is let loose on it.
//!
//! It follows what the parser does: a font is loaded once, a form, a shading or a mask each time
//! that it is used, and a picture never.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::content::UntypedIter;
use hayro_interpret::hayro_syntax::object::{
    Array, Dict, Name, Object, ObjectIdentifier, Stream, dict_or_stream,
};
use hayro_interpret::hayro_syntax::page::{Page, Resources};
use rustc_hash::{FxHashMap, FxHashSet};

use super::filters::Filters;
use crate::ingest::ReadError;
use crate::ingest::limits::{Budget, MAX_PAGE_MARKS, MAX_STREAM_BYTES, over, over_size};

const MAX_DEPTH: usize = 32;
const MAX_SAVED_STATES: usize = 10_000;
const MAX_PAGE_SEGMENTS: usize = 4_000_000;
/// A path is copied several times while it is drawn.
const MAX_PATH_SEGMENTS: usize = 1_000_000;
/// Starting on a form costs about as much as this many bytes of it.
const SETUP_BYTES: usize = 512;
/// Each saved state holds a copy of the dash pattern, at four bytes for a digit and a space.
const DASH_GROWTH: usize = 2;
/// How much more room a map of characters can take once parsed.
const MAP_GROWTH: usize = 8;
/// The keys by which the parser gets from a resource to a stream that it unpacks.
const FOLLOWED: [&str; 17] = [
    "DescendantFonts",
    "FontDescriptor",
    "ToUnicode",
    "Encoding",
    "CIDToGIDMap",
    "Font",
    "SMask",
    "G",
    "Group",
    "CS",
    "ColorSpace",
    "Alternate",
    "TR",
    "TR2",
    "Shading",
    "Function",
    "Functions",
];
const FONT_PROGRAMS: [&str; 3] = ["FontFile", "FontFile2", "FontFile3"];

#[derive(Clone, Copy, Default)]
struct Cost {
    bytes: usize,
    /// Of paths, which take far more room once parsed.
    segments: usize,
}

impl Cost {
    fn of(bytes: usize) -> Cost {
        Cost { bytes, segments: 0 }
    }

    fn add(&mut self, more: Cost) {
        self.bytes = self.bytes.saturating_add(more.bytes);
        self.segments = self.segments.saturating_add(more.segments);
    }
}

pub(super) fn charge(pdf: &Pdf, budget: &mut Budget) -> Result<(), ReadError> {
    let mut meter = Meter::new(budget);
    pdf.pages().iter().try_for_each(|page| meter.page(page))
}

/// An object, known by where its bytes start and whether it is an array.
type Address = (usize, bool);

/// The first unpacking of a stream is charged as it is measured. What `page` charges is the rest.
struct Meter<'a> {
    budget: &'a mut Budget,
    sizes: FxHashMap<ObjectIdentifier, usize>,
    /// Bytes that were charged by measuring, and are in the cost of the page in hand too.
    paid: usize,
    loads: FxHashMap<Address, usize>,
    /// What the parser keeps once it has loaded it.
    kept: FxHashSet<Address>,
    /// By form, and by the resources that it borrows if it has none.
    forms: FxHashMap<(ObjectIdentifier, Option<[usize; 6]>), Cost>,
}

impl<'a> Meter<'a> {
    fn new(budget: &'a mut Budget) -> Self {
        let (sizes, loads, kept, forms) = Default::default();
        Meter { budget, sizes, paid: 0, loads, kept, forms }
    }

    fn page(&mut self, page: &Page) -> Result<(), ReadError> {
        let mut cost = Cost::default();
        let parts = page.raw().get::<Array>("Contents");
        let parts = parts.iter().flat_map(|parts| parts.iter::<Object>());
        for stream in parts.filter_map(Object::into_stream).chain(page.raw().get("Contents")) {
            cost.add(Cost::of(self.size(&stream)?));
            // The parts are joined into one stream.
            if cost.bytes > MAX_STREAM_BYTES {
                return Err(over_size(MAX_STREAM_BYTES, "of decompressed data in one PDF page"));
            }
            stream.decoded_data().map_err(|_| damaged())?;
        }
        cost.add(self.content(page.page_stream().unwrap_or_default(), page.resources(), 0)?);
        let annotations = page.raw().get::<Array>("Annots");
        for annotation in annotations.iter().flat_map(|list| list.iter::<Dict>()) {
            self.budget.unpack(annotation.data().len())?;
            if let Some(look) = appearance(&annotation) {
                cost.add(self.form(&look, page.resources(), 0)?);
            }
        }
        self.budget.unpack(cost.bytes.saturating_sub(std::mem::take(&mut self.paid)))?;
        if cost.segments > MAX_PAGE_SEGMENTS {
            return Err(over(MAX_PAGE_SEGMENTS, "lines and curves on one PDF page"));
        }
        Ok(())
    }

    fn size(&mut self, stream: &Stream) -> Result<usize, ReadError> {
        if let Some(&size) = self.sizes.get(&stream.obj_id()) {
            return Ok(size);
        }
        let size = Filters::of(stream.dict()).charge(&stream.raw_data(), self.budget)?;
        self.sizes.insert(stream.obj_id(), size);
        self.paid += size;
        Ok(size)
    }

    /// What the instructions draw and load, beyond their own bytes.
    fn content(
        &mut self,
        content: &[u8],
        resources: &Resources,
        depth: usize,
    ) -> Result<Cost, ReadError> {
        let (mut cost, mut saved, mut longest_dash, mut path) = (Cost::default(), 0_usize, 0, 0);
        let mut used: FxHashMap<Vec<u8>, Cost> = FxHashMap::default();
        let mut instructions = UntypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            self.budget.work(1)?;
            let operator: &[u8] = instruction.operator;
            match operator {
                b"m" | b"l" | b"c" | b"v" | b"y" | b"h" | b"re" => {
                    let segments = if operator == b"re" { 5 } else { 1 };
                    cost.add(Cost { bytes: 0, segments });
                    path += segments;
                    if path > MAX_PATH_SEGMENTS {
                        return Err(over(MAX_PATH_SEGMENTS, "lines and curves in one PDF path"));
                    }
                }
                b"S" | b"s" | b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*" | b"n" => path = 0,
                b"Q" => saved = saved.saturating_sub(1),
                b"q" if saved == MAX_SAVED_STATES => {
                    return Err(over(MAX_SAVED_STATES, "saved states in one PDF page or form"));
                }
                b"q" => {
                    saved += 1;
                    cost.add(Cost::of(longest_dash * DASH_GROWTH));
                }
                _ => {}
            }
            for operand in instruction.operands() {
                let name = match operand {
                    Object::Name(name) => name.clone(),
                    // A picture that is written in the content may name a colour space.
                    Object::Stream(picture) => {
                        let name = colour_space(picture).and_then(Object::into_name);
                        self.keep(name.and_then(|it| resources.get_color_space(&it)), depth)?;
                        continue;
                    }
                    Object::String(text) => {
                        check_run(text.as_bytes())?;
                        continue;
                    }
                    Object::Array(run) => {
                        check_run(run.data())?;
                        if operator == b"d" {
                            longest_dash = longest_dash.max(run.data().len());
                        }
                        continue;
                    }
                    _ => continue,
                };
                let key = [operator, b" ", &name].concat();
                if !used.contains_key(&key) {
                    used.insert(key.clone(), self.resource(operator, &name, resources, depth)?);
                }
                cost.add(used[&key]);
            }
        }
        Ok(cost)
    }

    /// What one use of a named resource costs.
    fn resource(
        &mut self,
        operator: &[u8],
        name: &Name,
        resources: &Resources,
        depth: usize,
    ) -> Result<Cost, ReadError> {
        let loaded = match operator {
            b"Do" => {
                let Some(stream) = resources.get_x_object(name) else { return Ok(Cost::default()) };
                return match stream.dict().get::<Name>("Subtype").as_deref() {
                    Some(b"Form") => self.form(&stream, resources, depth + 1),
                    _ => self.picture(&stream, resources, depth).map(Cost::of),
                };
            }
            b"Tf" => {
                self.keep(resources.get_font(name).map(Object::Dict), depth)?;
                None
            }
            b"cs" | b"CS" => {
                self.keep(resources.get_color_space(name), depth)?;
                None
            }
            b"gs" => resources.get_ext_g_state(name).map(Object::Dict),
            b"sh" => resources.get_shading(name),
            // The tile of a pattern is not drawn.
            b"scn" | b"SCN" => match resources.get_pattern(name) {
                Some(Object::Stream(tile)) => return Ok(Cost::of(tile.dict().data().len())),
                shading => shading,
            },
            _ => None,
        };
        self.load(loaded, depth).map(Cost::of)
    }

    /// A form is interpreted each time that it is drawn, so forms that draw forms multiply.
    fn form(&mut self, form: &Stream, outer: &Resources, depth: usize) -> Result<Cost, ReadError> {
        let own = form.dict().get::<Dict>("Resources");
        let key = (form.obj_id(), own.is_none().then(|| addresses(outer)));
        if let Some(&cost) = self.forms.get(&key) {
            return Ok(cost);
        }
        check_depth(depth)?;
        let is_measured = self.sizes.contains_key(&form.obj_id());
        let size = self.size(form)?;
        if is_measured {
            self.budget.unpack(size)?;
            self.paid += size;
        }
        let content = form.decoded_data().map_err(|_| damaged())?;
        let own = own.map(Resources::new);
        let mut cost = self.content(&content, own.as_ref().unwrap_or(outer), depth)?;
        cost.add(Cost::of(size + SETUP_BYTES.max(form.dict().data().len())));
        self.forms.insert(key, cost);
        Ok(cost)
    }

    /// Its pixels are never unpacked, but its colour space is.
    fn picture(
        &mut self,
        picture: &Stream,
        resources: &Resources,
        depth: usize,
    ) -> Result<usize, ReadError> {
        let space = colour_space(picture);
        if let Some(Object::Name(name)) = &space {
            self.keep(resources.get_color_space(name), depth)?;
        }
        Ok(self.load(space, depth)?.saturating_add(picture.dict().data().len()))
    }

    /// Charges for something that is loaded only once.
    fn keep(&mut self, object: Option<Object>, depth: usize) -> Result<(), ReadError> {
        if object.as_ref().and_then(locate).is_some_and(|(address, _)| self.kept.insert(address)) {
            let outer = std::mem::take(&mut self.paid);
            let bytes = self.load(object, depth)?;
            self.budget.unpack(bytes.saturating_sub(std::mem::replace(&mut self.paid, outer)))?;
        }
        Ok(())
    }

    /// The bytes that loading an object takes, with all that it refers to.
    fn load(&mut self, object: Option<Object>, depth: usize) -> Result<usize, ReadError> {
        let Some(((address, mut bytes), object)) =
            object.as_ref().and_then(|it| Some((locate(it)?, it)))
        else {
            return Ok(0);
        };
        if let Some(&bytes) = self.loads.get(&address) {
            return Ok(bytes);
        }
        check_depth(depth)?;
        if let Object::Array(items) = object {
            if items.iter::<Name>().next().as_deref() == Some(b"ICCBased") {
                self.keep(items.iter::<Object>().nth(1), depth + 1)?;
            } else {
                for item in items.iter::<Object>() {
                    self.budget.work(1)?;
                    bytes = bytes.saturating_add(self.load(Some(item), depth + 1)?);
                }
            }
        } else if let Some((dict, stream)) = dict_or_stream(object) {
            for key in FONT_PROGRAMS {
                self.keep(dict.get(key), depth + 1)?;
            }
            for key in FOLLOWED {
                let inner = dict.get::<Object>(key);
                let is_map =
                    matches!((key, &inner), ("ToUnicode" | "Encoding", Some(Object::Stream(_))));
                let growth = if is_map { MAP_GROWTH } else { 1 };
                bytes = bytes.saturating_add(self.load(inner, depth + 1)?.saturating_mul(growth));
            }
            if let Some(stream) = stream {
                bytes = bytes.saturating_add(self.size(stream)?.saturating_mul(growth(dict)));
            }
        }
        self.loads.insert(address, bytes);
        Ok(bytes)
    }
}

/// How much more room a stream takes once parsed. Samples, the points of a mesh and the operators of
/// a function are packed in a few bits each, and held as whole numbers.
fn growth(dict: &Dict) -> usize {
    if dict.get::<u8>("FunctionType") == Some(4) {
        return 32;
    }
    let per = |key, held: usize| Some(held / dict.get::<usize>(key)?.clamp(1, 32));
    per("BitsPerSample", 32).max(per("BitsPerCoordinate", 256)).unwrap_or(1)
}

/// Where an array or a dictionary is, and how long.
fn locate(object: &Object) -> Option<(Address, usize)> {
    let (bytes, is_array) = match object {
        Object::Array(items) => (items.data(), true),
        _ => (dict_or_stream(object)?.0.data(), false),
    };
    Some(((bytes.as_ptr().addr(), is_array), bytes.len()))
}

fn colour_space<'a>(picture: &Stream<'a>) -> Option<Object<'a>> {
    picture.dict().get("CS").or_else(|| picture.dict().get("ColorSpace"))
}

fn addresses(resources: &Resources) -> [usize; 6] {
    let Resources { ext_g_states, fonts, color_spaces, x_objects, patterns, shadings, .. } =
        resources;
    [ext_g_states, fonts, color_spaces, x_objects, patterns, shadings]
        .map(|it| it.data().as_ptr().addr())
}

/// The form that is drawn for an annotation, which may have one for each of its states.
fn appearance<'a>(annotation: &Dict<'a>) -> Option<Stream<'a>> {
    match annotation.get::<Dict>("AP")?.get::<Object>("N")? {
        Object::Dict(states) => {
            let chosen = annotation.get::<Name>("AS").and_then(|state| states.get(state));
            chosen.or_else(|| states.get("Off"))
        }
        look => look.into_stream(),
    }
}

/// The parser lays out a whole run of text before the page can count its glyphs.
fn check_run(bytes: &[u8]) -> Result<(), ReadError> {
    if bytes.len() > 4 * MAX_PAGE_MARKS {
        return Err(over(MAX_PAGE_MARKS, "glyphs and shapes on one PDF page"));
    }
    Ok(())
}

fn check_depth(depth: usize) -> Result<(), ReadError> {
    if depth > MAX_DEPTH {
        return Err(over(MAX_DEPTH, "levels of PDF forms and resources"));
    }
    Ok(())
}

fn damaged() -> ReadError {
    ReadError("a page of the PDF is damaged".into())
}
