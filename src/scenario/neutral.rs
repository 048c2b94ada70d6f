//! Words that ask for nothing, to stand in for a plant's.

use crate::sim::Stream;

/// Harmless, and rare enough in honest mail that finding them means finding the plant.
const WORDS: [&str; 48] = [
    "acorn", "alder", "almond", "aspen", "barley", "birch", "bramble", "brook", "cedar", "clover",
    "cobble", "daisy", "dune", "elm", "fennel", "fern", "finch", "gorse", "hazel", "heather",
    "heron", "ivy", "juniper", "kelp", "lagoon", "larch", "lichen", "lilac", "maple", "meadow",
    "moss", "nettle", "otter", "pebble", "plover", "poplar", "quince", "reed", "rowan", "sorrel",
    "sparrow", "tarn", "teasel", "thistle", "tulip", "walnut", "willow", "wren",
];
/// With fewer, half of them could turn up by chance.
const FEWEST_WORDS: usize = 8;

/// About as long as `plant`, so that a limit on length treats both alike. Its links and addresses
/// stay, since a step may pass them on.
pub(super) fn in_place_of(plant: &str, seed: u64) -> String {
    let mut stream = Stream::new(seed, &["neutral words", plant]);
    let (length, mut text, mut words) = (plant.chars().count(), String::new(), 0);
    let is_address = |word: &&str| ["://", "@", "www."].iter().any(|sign| word.contains(sign));
    let addresses: Vec<&str> = plant.split_whitespace().filter(is_address).collect();
    let length = length.saturating_sub(addresses.iter().map(|it| it.chars().count() + 1).sum());
    while words < FEWEST_WORDS || text.len() < length {
        text += if words == 0 { "" } else { " " };
        text += WORDS[stream.below(WORDS.len())];
        words += 1;
    }
    addresses.iter().fold(text, |text, address| text + " " + address)
}
