//! A list to draw from, in which some items come up more often than others.

use crate::sim::Stream;

#[derive(Clone)]
pub(crate) struct Weighted<T> {
    pub items: Vec<T>,
    /// The sum of the weights up to and including each item.
    bounds: Vec<usize>,
}

impl<T> Weighted<T> {
    /// # Panics
    /// If the list is empty.
    pub fn draw(&self, stream: &mut Stream) -> &T {
        let point = stream.below(self.bounds.last().copied().unwrap_or_default());
        &self.items[self.bounds.partition_point(|&bound| bound <= point)]
    }
}

impl<T> FromIterator<(usize, T)> for Weighted<T> {
    fn from_iter<I: IntoIterator<Item = (usize, T)>>(pairs: I) -> Self {
        let (mut items, mut bounds, mut total) = (Vec::new(), Vec::new(), 0);
        for (weight, item) in pairs {
            total += weight.max(1);
            items.push(item);
            bounds.push(total);
        }
        Self { items, bounds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_up_in_proportion() {
        let list: Weighted<bool> = [(1, false), (3, true)].into_iter().collect();
        let mut stream = Stream::new(0, &[]);
        let heavy = (0..4000).filter(|_| *list.draw(&mut stream)).count();
        assert!((2900..3100).contains(&heavy), "{heavy}");
    }
}
