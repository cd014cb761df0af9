//! Spreads the data of a large region's places over several enums.
//!
//! rustc looks at every variant for every pattern, so one enum would take quadratic time.

use crate::ir::{Layout, RegionId};

/// With the idle state, more would outgrow a byte.
const MOST_PLACES_IN_ONE_ENUM: usize = 255;
const BANK_SIZE: usize = 48;

pub fn run(layout: &mut Layout<'_>, region: RegionId) {
    let region = &mut layout.regions[region];
    if region.places.len() <= MOST_PLACES_IN_ONE_ENUM {
        return;
    }
    let mut count: usize = 0;
    for &place in &region.places {
        let place = &mut layout.places[place];
        if !place.is_plain() {
            place.bank = Some(count / BANK_SIZE);
            count += 1;
        }
    }
    region.banks = Some(count.div_ceil(BANK_SIZE));
}
