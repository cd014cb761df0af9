//! Tests the code in the README and in `docs/`.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
mod language {}

#[cfg(doctest)]
#[doc = include_str!("../docs/choosing.md")]
mod choosing {}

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
#[doc = include_str!("../docs/other-libraries.md")]
mod other_libraries {}

#[cfg(doctest)]
#[doc = include_str!("../docs/saved-state.md")]
mod saved_state {}

#[cfg(doctest)]
#[doc = include_str!("../docs/clocks.md")]
mod clocks {}

#[cfg(doctest)]
#[doc = include_str!("../docs/crowds.md")]
mod crowds {}

#[cfg(doctest)]
#[doc = include_str!("../docs/embedded.md")]
mod embedded {}

#[cfg(doctest)]
#[doc = include_str!("../docs/debugging.md")]
mod debugging {}

#[cfg(doctest)]
#[doc = include_str!("../docs/replay.md")]
mod replay {}

#[cfg(doctest)]
#[doc = include_str!("../docs/sleeping.md")]
mod sleeping {}
