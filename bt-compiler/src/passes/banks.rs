//! Spreads the data of a large region's places over several enums.
//!
//! rustc looks at every variant for every pattern, so one enum would take quadratic time.

use crate::ir::Region;

/// With the idle state and a lane's two results, more would outgrow a byte.
const MOST_PLACES_IN_ONE_ENUM: usize = 253;
const BANK_SIZE: usize = 48;

pub fn run(region: &mut Region<'_>) {
    if region.places.len() <= MOST_PLACES_IN_ONE_ENUM {
        return;
    }
    let mut count: usize = 0;
    for place in region.places.iter_mut().filter(|place| !place.is_plain()) {
        place.bank = Some(count / BANK_SIZE);
        count += 1;
    }
    region.banks = Some(count.div_ceil(BANK_SIZE));
}
