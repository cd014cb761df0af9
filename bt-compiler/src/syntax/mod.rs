//! Tokens to trees as they were written. Parsing reports a mistake, recovers and goes on.

mod attributes;
mod cursor;
mod expression;
mod form;
mod keyword;
mod own_type;
mod passed;
mod rust;
mod term;
mod text;

pub use attributes::{Attributes, Derive};
pub use expression::{
    check_expression, function, is_written_closure, path_start, restore_turbofish, split_function,
    split_type,
};
pub use form::{Inline, Input, Named, Parameter, parse};
pub use keyword::{Keyword, Lookup};
pub use passed::{Declaration, Passed, split_arguments};
pub use rust::{first_span, is_type, mentions};
pub use term::{Argument, Body, Term, parse_term};
pub use text::{expression_text, name_text, type_text};
#[cfg(feature = "files")]
pub(crate) use {cursor::Cursor, form::attributes, rust::check_bracket_depth};
