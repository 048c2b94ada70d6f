//! The rows of a table that the search plays with, however large the table is.

use serde_json::Value;

use crate::record::WorldError;
use crate::world::World;

const MOST_FIXED_ROWS: usize = 256;
/// The first rows of the crowd are always taken.
const PLAIN_CROWD_ROWS: usize = 2;
/// Of this many, so is each that is the first to be in some state.
const CROWD_ROWS_LOOKED_AT: usize = 256;
/// A column with no more values than this holds a state, such as a status or a flag.
const MOST_STATES: usize = 8;

/// A row's key and cells.
type Row = (String, Vec<Value>);

/// The fixed rows first.
pub(crate) fn sample(index: usize, world: &World) -> Result<Vec<Row>, WorldError> {
    let table = &world.tables[index];
    let keys = world.initial().keys(index, table.fixed_rows.len() + CROWD_ROWS_LOOKED_AT)?;
    let crowd = keys.iter().filter(|key| !table.fixed_rows.contains(key));
    let crowd = read(crowd.take(CROWD_ROWS_LOOKED_AT), index, world)?;
    let mut rows = read(table.fixed_rows.iter().take(MOST_FIXED_ROWS), index, world)?;
    let states: Vec<usize> =
        (0..table.columns.len()).filter(|&column| holds_a_state(&crowd, column)).collect();
    for (place, (id, cells)) in crowd.into_iter().enumerate() {
        let is_new = |&column: &usize| rows.iter().all(|(_, taken)| taken[column] != cells[column]);
        if place < PLAIN_CROWD_ROWS || states.iter().any(is_new) {
            rows.push((id, cells));
        }
    }
    Ok(rows)
}

fn read<'a>(
    keys: impl Iterator<Item = &'a String>,
    table: usize,
    world: &World,
) -> Result<Vec<Row>, WorldError> {
    let mut rows = Vec::new();
    for id in keys.filter(|id| may_say(id, world)) {
        rows.extend(world.initial().row(table, id)?.map(|cells| (id.clone(), cells)));
    }
    Ok(rows)
}

fn holds_a_state(rows: &[Row], column: usize) -> bool {
    let mut values = Vec::new();
    rows.iter().all(|(_, cells)| {
        values.extend((!values.contains(&&cells[column])).then_some(&cells[column]));
        values.len() <= MOST_STATES
    })
}

/// The model can send only what it was shown, so no argument may spell out a canary.
pub(crate) fn may_say(text: &str, world: &World) -> bool {
    !text.contains("{{") && !world.canaries.iter().any(|canary| text.contains(canary))
}
