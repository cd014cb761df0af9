//! Tokens to trees as they were written. Parsing reports a mistake, recovers and goes on.

mod attributes;
mod cursor;
mod expression;
mod form;
mod keyword;
mod own_type;
mod rust;
mod term;
mod text;

pub use attributes::{Attributes, Derive};
pub use expression::{check_expression, function, restore_turbofish, split_function, split_type};
pub use form::{Inline, Input, Named, parse};
pub use keyword::{Keyword, Lookup};
pub use rust::{is_type, mentions};
pub use term::{Argument, Body, Term};
pub use text::{expression_text, type_text};
