use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use hayro_interpret::hayro_syntax::object::Stream;
use hayro_interpret::hayro_syntax::reader::Readable;

use crate::ingest::limits::{Budget, MAX_UNPACKED_BYTES};
use crate::ingest::pdf::filters::Filters;
use crate::ingest::pdf::read;

/// What is left of the budget in these tests, so that a bomb need not be large.
const ROOM: usize = 100_000;

fn zlib(data: &[u8]) -> Vec<u8> {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(data).unwrap();
    packed.finish().unwrap()
}

fn stream(dict: &str, data: &[u8]) -> Vec<u8> {
    let head = format!("<<{dict}/Length {}>> stream\n", data.len());
    [head.as_bytes(), data, b"\nendstream"].concat()
}

/// Blanks, packed twice and labelled as a picture unless `dict` says otherwise.
fn blanks(dict: &str, bytes: usize) -> Vec<u8> {
    stream(&format!("/Subtype/Image/Filter[/Fl/Fl]{dict}"), &zlib(&zlib(&vec![b' '; bytes])))
}

/// `objects` are numbered from 5.
fn document(resources: &str, content: &str, objects: &[Vec<u8>]) -> Vec<u8> {
    let page = format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<{resources}>>>>");
    let fixed = [
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>".to_vec(),
        page.into(),
        stream("", format!("BT /H 12 Tf 50 700 Td (seen) Tj ET {content}").as_bytes()),
    ];
    let object = |(number, body): (usize, &Vec<u8>)| {
        [format!("{number} 0 obj ").as_bytes(), body, b" endobj\n"].concat()
    };
    let body: Vec<u8> = (1..).zip(fixed.iter().chain(objects)).flat_map(object).collect();
    [b"%PDF-1.7\n", &body[..], b"trailer <</Root 1 0 R>>\n%%EOF"].concat()
}

fn read_in_room(bytes: &[u8]) -> Result<String, String> {
    let mut budget = Budget::default();
    budget.unpack(MAX_UNPACKED_BYTES - ROOM).unwrap();
    read(bytes, &mut budget).map(|reading| reading.visible).map_err(|error| error.0)
}

fn is_refused(bytes: &[u8]) -> bool {
    read_in_room(bytes).is_err_and(|error| error.contains("decompressed data"))
}

/// Resources that lead to object 5, their use, and whether each use unpacks it again.
const ROUTES: [(&str, &str, bool); 10] = [
    ("/Font<</F<</Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>>>>", "/F 9 Tf ", false),
    ("/Font<</F<</Subtype/TrueType/FontDescriptor<</FontFile2 5 0 R>>>>>>", "/F 9 Tf ", false),
    ("/Font<</F<</Subtype/Type0/DescendantFonts[<</CIDToGIDMap 5 0 R>>]>>>>", "/F 9 Tf ", false),
    ("/ColorSpace<</C[/ICCBased 5 0 R]>>", "/C cs ", false),
    ("/ColorSpace<</C[/Indexed/DeviceGray 1 5 0 R]>>", "BI/W 1/H 1/BPC 8/CS/C ID a EI ", false),
    ("/XObject<</X 6 0 R>>", "/X Do ", true),
    ("/Shading<</S 5 0 R>>", "/S sh ", true),
    ("/Pattern<</P<</Shading<</Function<</Functions[5 0 R]>>>>>>>>", "/P scn ", true),
    ("/ExtGState<</G<</SMask<</G 5 0 R>>>>>>", "/G gs ", true),
    ("/ExtGState<</G<</TR 5 0 R>>>>", "/G gs ", true),
];

#[test]
fn a_stream_counts_as_often_as_it_is_unpacked_whatever_its_label() {
    let picture = stream("/Subtype/Image/ColorSpace[/Indexed/DeviceGray 1 5 0 R]", b"a");
    for (resources, content, is_repeated) in ROUTES {
        let growth = if resources.contains("ToUnicode") { 8 } else { 1 };
        let file = |bytes: usize, uses| {
            document(
                resources,
                &content.repeat(uses),
                &[blanks("", bytes / growth), picture.clone()],
            )
        };
        assert_eq!(read_in_room(&file(ROOM * 3 / 4, 1)).as_deref(), Ok("seen"), "{resources}");
        assert!(is_refused(&file(ROOM * 2, 1)), "{resources}");
        assert_eq!(is_refused(&file(ROOM / 4, 8)), is_repeated, "{resources}");
    }
}

#[test]
fn a_picture_is_never_unpacked() {
    let picture = blanks("/Width 9/Height 9/BitsPerComponent 8/ColorSpace/DeviceGray", ROOM * 2);
    let file = document("/XObject<</X 5 0 R>>", "/X Do", &[picture]);
    assert_eq!(read_in_room(&file).as_deref(), Ok("seen"));
}

#[test]
fn streams_that_loading_unpacks_are_measured_first() {
    let index = stream("/Type/XRef/W[1 1 1]/Size 1", &[2, 5, 0]);
    for objects in [
        vec![blanks("/Type/ObjStm/N 1/First 0", ROOM * 2)],
        vec![blanks("/W[1 1 1]", ROOM * 2)],
        vec![blanks("", ROOM * 2), index],
    ] {
        assert!(is_refused(&document("", "", &objects)));
    }
}

#[test]
fn a_chart_in_several_filters_counts_for_its_real_size() {
    let mut seed = 1_u32;
    let mut next = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        seed >> 16
    };
    let lines: String = (0..60_000).map(|_| format!("{} {} l\n", next(), next())).collect();
    let packed = hex::encode(zlib(format!("0 0 m {lines} S").as_bytes()));
    let chart = stream("/Subtype/Form/BBox[0 0 9 9]/Filter[/AHx/Fl]", packed.as_bytes());
    let mut budget = Budget::default();
    let reading = read(&document("/XObject<</X 5 0 R>>", "/X Do", &[chart]), &mut budget);
    assert_eq!(reading.unwrap().visible, "seen");
    assert!(
        (lines.len()..lines.len() * 2).contains(&(MAX_UNPACKED_BYTES - budget.unpacked_left()))
    );
}

#[test]
fn each_filter_is_measured_as_the_parser_unpacks_it() {
    // Each code after the first names the entry that it makes, and so is one byte longer.
    let (mut bits, mut entries) = (format!("{:09b}", 65), 258_u32);
    while entries < 1_200 {
        bits += &format!("{entries:0width$b}", width = (entries + 1).ilog2() as usize + 1);
        entries += 1;
    }
    let byte = |bits: &[u8]| u8::from_str_radix(str::from_utf8(bits).unwrap(), 2).unwrap();
    let lzw: Vec<u8> = (bits + "0000000").as_bytes().chunks_exact(8).map(byte).collect();
    // The parser goes on after a stored block whose length fails its check.
    let damaged = [&[0x78, 0x9C, 0, 1, 0, 0, 0, b'a'], &zlib(&[b' '; 9_000])[2..]].concat();
    for (filter, data) in [
        ("/LZWDecode", lzw),
        ("/RunLengthDecode", [[129, b'a'].repeat(99), vec![1, b'b', b'c', 128]].concat()),
        ("/FlateDecode", zlib(&[0; 9_000])[2..].to_vec()),
        ("/FlateDecode", damaged),
    ] {
        let source = stream(&format!("/Filter{filter}"), &data);
        let parsed = Stream::from_bytes_impl(&source).unwrap();
        let size = Filters::of(parsed.dict()).charge(&data, &mut Budget::default()).unwrap();
        assert!(size >= 9_000 && size == parsed.decoded_data().unwrap().len(), "{filter}");
    }
}

#[test]
fn what_grows_when_it_is_parsed_is_refused() {
    let refusal = |resources, content: &str, objects: &[Vec<u8>]| {
        read(&document(resources, content, objects), &mut Budget::default()).unwrap_err().0
    };
    assert!(refusal("", &"q ".repeat(10_001), &[]).contains("saved states"));
    assert!(refusal("", &"0 0 1 1 re ".repeat(200_001), &[]).contains("one PDF path"));
    let boxes = stream("/Subtype/Form/BBox[0 0 9 9]", "0 0 1 1 re ".repeat(1_000).as_bytes());
    assert!(refusal("/XObject<</X 5 0 R>>", &"/X Do ".repeat(999), &[boxes]).contains("lines"));
    let row = stream("/Filter/Fl/DecodeParms<</Predictor 2/Columns 999999999>>", &zlib(b"a"));
    assert!(refusal("/Shading<</S 5 0 R>>", "/S sh", &[row]).contains("one PDF stream"));
    let function = |n| format!("<</Functions[{n} 0 R {n} 0 R {n} 0 R]>>").into();
    let functions: Vec<_> = (6..21).map(function).collect();
    assert!(refusal("/ExtGState<</G<</TR 5 0 R>>>>", "/G gs", &functions).contains("256 MiB"));
}
