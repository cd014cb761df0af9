//! Tests the code in the README and in `docs/`.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
mod language {}

#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
mod recipes {}

#[cfg(doctest)]
#[doc = include_str!("../docs/dynamic.md")]
mod dynamic {}

#[cfg(doctest)]
#[doc = include_str!("../docs/files.md")]
mod files {}

#[cfg(doctest)]
#[doc = include_str!("../docs/saved-state.md")]
mod saved_state {}

#[cfg(doctest)]
#[doc = include_str!("../docs/embedded.md")]
mod embedded {}

#[cfg(doctest)]
#[doc = include_str!("../docs/debugging.md")]
mod debugging {}

#[cfg(doctest)]
#[doc = include_str!("../docs/sleeping.md")]
mod sleeping {}

#[cfg(doctest)]
#[doc = include_str!("../docs/testing.md")]
mod testing {}
