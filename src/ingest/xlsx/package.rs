//! The XML parts of a workbook, for what `calamine` does not expose.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::ingest::ReadError;
use crate::ingest::limits::Budget;
use crate::ingest::transcript::Transcript;

const PROPERTIES: [&str; 5] = ["title", "subject", "description", "keywords", "category"];

fn damaged(error: impl Display) -> ReadError {
    ReadError(format!("this is not a valid xlsx workbook: {error}"))
}

/// Each part's text, by its path in lower case.
pub(super) struct Package(BTreeMap<String, String>);

impl Package {
    /// Unpacks within the budget, trusting none of the sizes that the archive declares.
    pub fn unpack(bytes: &[u8], budget: &mut Budget) -> Result<Package, ReadError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut parts = BTreeMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/").to_lowercase();
            budget.unpack(usize::try_from(entry.size()).unwrap_or(usize::MAX))?;
            let (declared, mut data) = (entry.size(), Vec::new());
            entry.take(declared + 1).read_to_end(&mut data).map_err(damaged)?;
            if data.len() as u64 > declared {
                return Err(damaged(format!("{path} is larger than it claims")));
            }
            if let Ok(text) = String::from_utf8(data) {
                parts.insert(path, text);
            }
        }
        if !parts.contains_key("xl/workbook.xml") {
            return Err(ReadError("this zip archive is not an xlsx workbook".into()));
        }
        Ok(Package(parts))
    }

    /// The parts whose path starts with `prefix`.
    pub fn under(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(path, _)| path.starts_with(prefix)).map(|(_, xml)| &**xml)
    }

    fn part(&self, path: &str) -> &str {
        self.0.get(path).map_or("", String::as_str)
    }

    /// The XML of each sheet, by the sheet's name.
    pub fn sheets(&self) -> Result<FxHashMap<String, &str>, ReadError> {
        let mut targets = FxHashMap::default();
        visit(self.part("xl/_rels/workbook.xml.rels"), |item| {
            if let Item::Open("Relationship", tag) = item {
                targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
            }
        })?;
        let mut sheets = FxHashMap::default();
        visit(self.part("xl/workbook.xml"), |item| {
            if let Item::Open("sheet", tag) = item
                && let Some(target) = attribute(tag, "id").and_then(|id| targets.get(&id))
            {
                let path = target.trim_start_matches('/').to_lowercase();
                let xml = self.0.get(&format!("xl/{path}")).or(self.0.get(&path));
                sheets.extend(attribute(tag, "name").zip(xml.map(String::as_str)));
            }
        })?;
        Ok(sheets)
    }

    /// Adds the comments on cells and the document's properties.
    pub fn add_notes(&self, transcript: &mut Transcript) -> Result<(), ReadError> {
        let parts = ["xl/comments", "xl/threadedcomments/", "docprops/core.xml"];
        for xml in parts.into_iter().flat_map(|prefix| self.under(prefix)) {
            let (mut place, mut text) = (String::new(), String::new());
            visit(xml, |item| match item {
                Item::Open("comment" | "threadedComment", tag) => {
                    place =
                        format!("comment on cell {}", attribute(tag, "ref").unwrap_or_default());
                    text.clear();
                }
                Item::Open(name, _) if PROPERTIES.contains(&name) => {
                    place = format!("workbook metadata, {name}");
                    text.clear();
                }
                Item::Text(more) => text.push_str(more),
                Item::Close(name)
                    if PROPERTIES.contains(&name)
                        || matches!(name, "comment" | "threadedComment") =>
                {
                    transcript.aside(&std::mem::take(&mut text), &place);
                }
                _ => {}
            })?;
        }
        Ok(())
    }
}

/// A step through XML. Names come without their namespace prefix.
pub(super) enum Item<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub(super) fn visit(xml: &str, mut each: impl FnMut(Item)) -> Result<(), ReadError> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) => each(Item::Open(tag.local_name().into_inner(), &tag)),
            Event::End(tag) => each(Item::Close(tag.local_name().into_inner())),
            Event::Text(text) => each(Item::Text(&text.xml10_content())),
            Event::CData(text) => each(Item::Text(&text.xml10_content())),
            Event::GeneralRef(name) => {
                each(Item::Text(&unescape(&format!("&{};", &*name)).map_err(damaged)?));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

pub(super) fn number<T: std::str::FromStr>(tag: &BytesStart, name: &str) -> Option<T> {
    attribute(tag, name)?.trim().parse().ok()
}
