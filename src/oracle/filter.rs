//! A set of numbers that may say yes wrongly, but never no.

const FILTER_BITS: usize = 1 << 16;

pub(super) struct Filter(Vec<u64>);

impl Filter {
    pub fn new() -> Self {
        Self(vec![0; FILTER_BITS / 64])
    }

    fn slot(number: u64) -> (usize, u64) {
        let bit = (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % FILTER_BITS;
        (bit / 64, 1 << (bit % 64))
    }

    pub fn add(&mut self, number: u64) {
        let (word, bit) = Self::slot(number);
        self.0[word] |= bit;
    }

    pub fn may_hold(&self, number: u64) -> bool {
        let (word, bit) = Self::slot(number);
        self.0[word] & bit != 0
    }
}
