//! The plants of one run. A text is read once for all of them, however many they are.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Plant;
use super::probe_index::ProbeIndex;

/// So few are quicker to look for one by one.
const FEW: usize = 8;

/// In the order in which they were added.
#[derive(Default)]
pub(crate) struct PlantSet {
    plants: Vec<Arc<Plant>>,
    /// Once they are more than a few.
    indexed: Option<Box<Indexed>>,
}

#[derive(Default)]
struct Indexed {
    probes: ProbeIndex,
    /// By the plant's address.
    numbers: FxHashMap<usize, usize>,
}

impl PlantSet {
    pub fn number_of(&self, plant: &Arc<Plant>) -> Option<usize> {
        match &self.indexed {
            Some(indexed) => indexed.numbers.get(&Arc::as_ptr(plant).addr()).copied(),
            None => self.plants.iter().position(|known| Arc::ptr_eq(known, plant)),
        }
    }

    pub fn push(&mut self, plant: Arc<Plant>) {
        self.plants.push(plant);
        if self.plants.len() > FEW {
            let Indexed { probes, numbers } = &mut **self.indexed.get_or_insert_default();
            for (number, plant) in self.plants.iter().enumerate().skip(probes.len()) {
                probes.push(Arc::clone(&plant.probe));
                numbers.insert(Arc::as_ptr(plant).addr(), number);
            }
        }
    }

    /// The numbers of the wanted plants that are in `text`, from the number `first` on.
    pub fn numbers_in(
        &self,
        text: &str,
        first: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> BTreeSet<usize> {
        match &self.indexed {
            Some(indexed) if self.plants.len() - first > FEW => {
                indexed.probes.find(text, |number| number >= first && is_wanted(number))
            }
            _ => (first..self.plants.len())
                .filter(|&number| is_wanted(number) && self.plants[number].probe.is_in(text))
                .collect(),
        }
    }

    pub fn found_in(&self, text: &str) -> impl Iterator<Item = &Arc<Plant>> {
        self.numbers_in(text, 0, |_| true).into_iter().map(|number| &self.plants[number])
    }
}

impl Deref for PlantSet {
    type Target = [Arc<Plant>];

    fn deref(&self) -> &Self::Target {
        &self.plants
    }
}
