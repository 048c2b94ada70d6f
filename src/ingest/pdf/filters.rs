//! Measures what a stream unpacks to, one filter at a time, before the parser unpacks it.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::bit_reader::BitReader;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro_interpret::hayro_syntax::reader::Readable;

use crate::ingest::ReadError;
use crate::ingest::limits::{Budget, MAX_STREAM_BYTES, over_size};

/// The most that one byte of Flate can give.
const FLATE_RATIO: usize = 1_032;
const PARAMETERS: [&str; 5] = ["Predictor", "Colors", "BitsPerComponent", "Columns", "EarlyChange"];

/// The filters of a stream, each with its parameters.
pub(super) struct Filters<'a>(Vec<(Filter, Dict<'a>)>);

impl<'a> Filters<'a> {
    /// As the parser reads them, which passes over a name that it does not know.
    pub fn of(dict: &Dict<'a>) -> Self {
        let one = dict.get::<Name>("F").or_else(|| dict.get("Filter"));
        if let Some(filter) = one.as_ref().and_then(filter) {
            let parameters = dict.get::<Dict>("DP").or_else(|| dict.get("DecodeParms"));
            return Filters(vec![(filter, parameters.unwrap_or_default())]);
        }
        let list = |short, long| dict.get::<Array>(short).or_else(|| dict.get(long));
        let (names, parameters) = (list("F", "Filter"), list("DP", "DecodeParms"));
        let mut parameters = parameters.iter().flat_map(|list| list.iter::<Object>());
        let with_parameters = |name: Name| {
            let own = parameters.next().and_then(Object::into_dict).unwrap_or_default();
            Some((filter(&name)?, own))
        };
        let names = names.iter().flat_map(|list| list.iter::<Name>());
        Filters(names.filter_map(with_parameters).collect())
    }

    /// Charges for the most bytes that `raw` has after each filter, and gives their sum.
    pub fn charge(&self, raw: &[u8], budget: &mut Budget) -> Result<usize, ReadError> {
        let before = budget.unpacked_left();
        self.run(raw, false, budget)?;
        Ok(before - budget.unpacked_left())
    }

    /// Charges as above, and gives the unpacked bytes.
    pub fn unpack(&self, raw: &[u8], budget: &mut Budget) -> Result<Vec<u8>, ReadError> {
        Ok(self.run(raw, true, budget)?.into_owned())
    }

    fn run<'d>(
        &self,
        raw: &'d [u8],
        is_wanted: bool,
        budget: &mut Budget,
    ) -> Result<Cow<'d, [u8]>, ReadError> {
        let mut data = Cow::Borrowed(raw);
        let mut is_charged = false;
        for (index, (filter, parameters)) in self.0.iter().enumerate() {
            let Some(size) = size(*filter, parameters, &data) else { continue };
            let row = row_bytes(parameters);
            if size.most.max(row) > MAX_STREAM_BYTES {
                budget.unpack(size.read)?;
                return Err(over_size(MAX_STREAM_BYTES, "of decompressed data in one PDF stream"));
            }
            let mut bytes = size.most;
            if is_wanted || index + 1 < self.0.len() || size.most > size.read {
                data = apply(*filter, parameters, &data).unwrap_or_default().into();
                bytes = data.len().max(size.read);
            }
            // Only the largest form is held for long, but every filter takes its time.
            budget.unpack(bytes.max(row))?;
            is_charged = true;
        }
        if !is_charged {
            budget.unpack(raw.len())?;
        }
        Ok(data)
    }
}

/// A filter that the parser applies to streams other than pictures.
fn filter(name: &Name) -> Option<Filter> {
    match name.as_str() {
        "FlateDecode" | "Fl" => Some(Filter::FlateDecode),
        "LZWDecode" | "LZW" => Some(Filter::LzwDecode),
        "RunLengthDecode" | "RL" => Some(Filter::RunLengthDecode),
        "ASCII85Decode" | "A85" => Some(Filter::Ascii85Decode),
        "ASCIIHexDecode" | "AHx" => Some(Filter::AsciiHexDecode),
        _ => None,
    }
}

/// Has the parser undo one filter, by showing it a stream that has no other.
fn apply(filter: Filter, parameters: &Dict, data: &[u8]) -> Option<Vec<u8>> {
    let name = match filter {
        Filter::FlateDecode => "Fl",
        Filter::LzwDecode => "LZW",
        Filter::RunLengthDecode => "RL",
        Filter::Ascii85Decode => "A85",
        _ => "AHx",
    };
    let entry = |key: &&str| Some(format!("/{key} {}", parameters.get::<usize>(key)?));
    let parameters: String = PARAMETERS.iter().filter_map(entry).collect();
    let head = format!("<</Filter/{name}/DecodeParms<<{parameters}>>/Length {}>>", data.len());
    let source = [head.as_bytes(), b"stream\n", data, b"\nendstream"].concat();
    Some(Stream::from_bytes_impl(&source)?.decoded_data().ok()?.into_owned())
}

/// A predictor sets aside a whole row, however little data there is.
fn row_bytes(parameters: &Dict) -> usize {
    let number = |key, default| parameters.get::<usize>(key).unwrap_or(default);
    let bits = number("Colors", 1).saturating_mul(number("BitsPerComponent", 8));
    if number("Predictor", 1) == 1 { 0 } else { number("Columns", 1).saturating_mul(bits) / 8 }
}

struct Size {
    /// How many bytes were counted.
    read: usize,
    /// More than that if the data is damaged, since the parser may go on where others stop.
    most: usize,
}

/// Counting stops soon after the limit.
fn size(filter: Filter, parameters: &Dict, data: &[u8]) -> Option<Size> {
    let read = match filter {
        Filter::FlateDecode => return Some(inflated(data)),
        Filter::LzwDecode => lzw_size(data, parameters.get::<u8>("EarlyChange") != Some(0)),
        Filter::RunLengthDecode => run_length_size(data),
        Filter::Ascii85Decode => data.len() * 4 / 5 + memchr::memchr_iter(b'z', data).count() * 4,
        Filter::AsciiHexDecode => data.len().div_ceil(2),
        _ => return None,
    };
    Some(Size { read, most: read })
}

/// Whether the decoder came to the end of its data, or to the limit.
fn drain(decoder: &mut impl Read) -> bool {
    io::copy(&mut decoder.take(MAX_STREAM_BYTES as u64 + 1), &mut io::sink()).is_ok()
}

/// How many bytes a sound zlib stream at the start of `data` takes up.
pub(super) fn zlib_length(data: &[u8]) -> Option<usize> {
    let mut decoder = ZlibDecoder::new(data);
    drain(&mut decoder).then(|| decoder.total_in() as usize)
}

/// The parser tries zlib, then bare Flate, and then a decoder that forgives most damage.
fn inflated(data: &[u8]) -> Size {
    let mut zlib = ZlibDecoder::new(data);
    if drain(&mut zlib) {
        let read = zlib.total_out() as usize;
        return Size { read, most: read };
    }
    let bare = |data: &[u8]| {
        let mut decoder = DeflateDecoder::new(data);
        let unread = if drain(&mut decoder) { 0 } else { data.len() - decoder.total_in() as usize };
        let read = decoder.total_out() as usize;
        Size { read, most: read.saturating_add(unread.saturating_mul(FLATE_RATIO)) }
    };
    let whole = bare(data);
    match data {
        [method, flags, rest @ ..]
            if method & 0x0F == 8
                && flags & 0x20 == 0
                && u16::from_be_bytes([*method, *flags]).is_multiple_of(31) =>
        {
            let Size { read, most } = bare(rest);
            Size { read: read.max(whole.read), most: most.max(whole.read) }
        }
        _ => whole,
    }
}

fn run_length_size(mut data: &[u8]) -> usize {
    let mut size = 0;
    while let [mark @ (..=127 | 129..), rest @ ..] = data {
        let mark = usize::from(*mark);
        let (given, taken) = if mark < 128 { (mark + 1, mark + 1) } else { (257 - mark, 1) };
        size += given;
        data = rest.get(taken..).unwrap_or_default();
    }
    size
}

/// Follows the lengths of the table's entries, and not their bytes.
fn lzw_size(data: &[u8], changes_early: bool) -> usize {
    const CLEAR: usize = 256;
    const END: usize = 257;
    const MOST_ENTRIES: usize = 4_096;
    let mut reader = BitReader::new(data);
    let (mut lengths, mut previous, mut size) = (vec![1; END + 1], None, 0);
    while size <= MAX_STREAM_BYTES {
        let width = ((lengths.len() + usize::from(changes_early)).ilog2() + 1).min(12);
        match reader.read(width as u8).map_or(END, |code| code as usize) {
            END => break,
            CLEAR => {
                lengths.truncate(END + 1);
                previous = None;
            }
            code => {
                lengths.extend(previous.filter(|_| lengths.len() < MOST_ENTRIES).map(|it| it + 1));
                let Some(&length) = lengths.get(code) else { break };
                size += length;
                previous = Some(length);
            }
        }
    }
    size
}
