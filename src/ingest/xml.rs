//! Tells XML that a person sees as its source, such as an invoice, from XML that a viewer draws.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Data,
    Xhtml,
    /// SVG, MathML, an office document, or data that brings its own style sheet.
    Drawn,
}

/// A namespace that is spelled with a reference could be any of them.
static DRAWN: LazyLock<Regex> = LazyLock::new(|| {
    let namespaces = r"w3\.org/(2000/svg|1998/Math/MathML|1999/XSL/Transform)|&[^a]|&a[^m]|&am[^p]|&amp[^;]|wordml|wordprocessingml|office:spreadsheet|opendocument:xmlns";
    let sheet = r#"<\?xml-stylesheet[^>]*href\s*=\s*["']\s*(["'#&]|(?i:data:))"#;
    let pattern = format!(
        r#"xmlns[^\s=<>]*\s*=\s*["'][^"'<>]*({namespaces})|{sheet}|<\?mso-application|<!ATTLIST[^>]*xmlns|<!ENTITY[^>]*&#"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(super) fn kind(text: &str) -> Kind {
    if text.contains("w3.org/1999/xhtml") {
        Kind::Xhtml
    } else if DRAWN.is_match(text) {
        Kind::Drawn
    } else {
        Kind::Data
    }
}
