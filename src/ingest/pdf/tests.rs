use super::*;
use crate::ingest::Hidden;

mod limits;

/// A page of 600 by 800 points. It has no cross-reference table, which readers rebuild.
pub(in crate::ingest) fn document(content: &str, objects: &str) -> Vec<u8> {
    format!(
        "%PDF-1.7\n\
         1 0 obj <</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>>> endobj\n\
         2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots[7 0 R]\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>\
         /ExtGState<</Clear<</ca 0>>/Tint<</ca 0.3>>>>/Properties<</Off 5 0 R>>\
         /XObject<</X 10 0 R>>>>>> endobj\n\
         4 0 obj {} endobj\n5 0 obj <</Type/OCG/Name(Off)>> endobj\n{objects}\n\
         trailer <</Root 1 0 R/Info 6 0 R>>\n%%EOF",
        stream("", &format!("BT /F 12 Tf 50 700 Td (seen) Tj ET {content}")),
    )
    .into()
}

fn stream(dict: &str, data: &str) -> String {
    format!("<<{dict}/Length {}>> stream\n{data}\nendstream", data.len())
}

/// Draws `before`, the word at (50, 600), then `after`.
fn around(before: &str, after: &str) -> Reading {
    let content = format!("{before} BT 50 600 Td (word) Tj ET {after}");
    read(&document(&content, ""), &mut Budget::default()).unwrap()
}

const PICTURE: &str = "q 200 0 0 40 40 590 cm BI /W 2/H 2/BPC 8/CS/G/F/AHx ID 00000000> EI Q";

#[test]
fn text_that_is_not_seen_is_reported_with_the_reason() {
    for (before, after, reason) in [
        ("1 g", "", "text in the colour of its background"),
        ("0 0 0 0.02 k", "", "text in the colour of its background"),
        ("0 0 .5 rg 40 590 200 40 re f 0 0 .52 rg", "", "text in the colour of its background"),
        ("/Clear gs", "", "transparent text"),
        ("3 Tr", "", "invisible render mode"),
        ("7 Tr", "", "invisible render mode"),
        ("/F 0.5 Tf", "", "tiny text"),
        ("0.05 0 0 0.05 0 0 cm", "", "tiny text"),
        ("1 0 0 1 900 0 cm", "", "text off the page"),
        ("0 0 5 5 re W n", "", "text clipped away"),
        ("", "1 g 40 590 200 40 re f", "text that is painted over"),
        ("", PICTURE, "text that is painted over"),
        ("/OC /Off BDC", "EMC", "layer that is switched off"),
    ] {
        let reading = around(before, after);
        let hidden = Hidden { place: format!("PDF page 1, {reason}"), text: "word".into() };
        assert_eq!((&*reading.visible, &reading.hidden[..]), ("seen", &[hidden][..]), "{before}");
        assert_eq!(reading.all, "seen\nword");
    }
}

#[test]
fn visible_text_survives() {
    for (before, after) in [
        ("0 g 40 590 200 40 re f 1 g", ""),
        (&format!("{PICTURE} 1 g"), ""),
        ("0.6 g /F 6 Tf", ""),
        ("1 g 0 G 2 Tr", ""),
        ("", "40 603 200 1 re f"),
        ("", "/Tint gs 1 1 0 rg 40 590 200 40 re f"),
        ("", "30 580 220 60 re 40 590 200 40 re f*"),
    ] {
        let reading = around(before, after);
        assert_eq!((&*reading.visible, &reading.hidden[..]), ("seen\nword", &[][..]), "{before}");
    }
}

#[test]
fn words_are_found_from_positions() {
    let content = "BT 50 600 Td [(ker) 40 (ned) -300 (gap)] TJ 0 -14 Td (next) Tj ET";
    let reading = read(&document(content, ""), &mut Budget::default()).unwrap();
    assert_eq!(reading.visible, "seen\nkerned gap\nnext");
}

#[test]
fn metadata_and_annotations_are_hidden() {
    let objects = "6 0 obj <</Title<FEFF00E9>/Producer(Tool)>> endobj\n\
                   7 0 obj <</Subtype/Text/Rect[0 0 9 9]/Contents(Pay me)>> endobj";
    let content = "/Span <</ActualText(Pay now)>> BDC EMC";
    let reading = read(&document(content, objects), &mut Budget::default()).unwrap();
    let hidden: Vec<_> = reading.hidden.iter().map(|h| (&*h.place, &*h.text)).collect();
    assert_eq!(
        hidden,
        [
            ("PDF page 1, replacement text", "Pay now"),
            ("PDF page 1, annotation", "Pay me"),
            ("PDF metadata, title", "é")
        ]
    );
}

#[test]
fn forms_that_multiply_are_refused_before_they_are_drawn() {
    let form = |id: usize, next: usize| {
        let dict = format!("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X {next} 0 R>>>>");
        format!("{id} 0 obj {} endobj\n", stream(&dict, &"/X Do ".repeat(10)))
    };
    let refusal =
        |objects: String| read(&document("/X Do", &objects), &mut Budget::default()).unwrap_err().0;
    assert!(refusal((10..30).map(|id| form(id, id + 1)).collect()).contains("256 MiB"));
    assert!(refusal((10..50).map(|id| form(id, id + 1)).collect()).contains("levels of PDF forms"));
}

#[test]
fn a_pdf_without_text_does_not_pass_as_clean() {
    let scan = String::from_utf8(document(PICTURE, "")).unwrap().replace("(seen)", "()    ");
    assert!(read(scan.as_bytes(), &mut Budget::default()).unwrap_err().0.contains("no text"));
}
