//! The literals and constants that a loaded tree can hold without rustc's help.

use std::ops::RangeInclusive;
use std::time::Duration;

use proc_macro2::{TokenStream, TokenTree};
use syn::Lit;

use crate::syntax::{check_bracket_depth, name_text};

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// With its suffix, which may be empty.
    Integer(i128, String),
    /// Rounded from the digits to each type, as rustc does.
    Float(f32, f64, String),
    Bool(bool),
    Char(char),
    Text(String),
    Duration(Duration),
}

impl Literal {
    pub fn of(tokens: &TokenStream) -> Option<Self> {
        let float = |digits: &str, suffix: &str| {
            Some(Self::Float(digits.parse().ok()?, digits.parse().ok()?, suffix.to_owned()))
        };
        #[allow(clippy::wildcard_enum_match_arm)] // syn's enum is open.
        match syn::parse2(tokens.clone()).ok()? {
            Lit::Int(whole) if whole.suffix().starts_with('f') => {
                float(whole.base10_digits(), whole.suffix())
            }
            Lit::Int(whole) => {
                Some(Self::Integer(whole.base10_parse().ok()?, whole.suffix().to_owned()))
            }
            Lit::Float(number) => float(number.base10_digits(), number.suffix()),
            Lit::Byte(byte) => Some(Self::Integer(byte.value().into(), "u8".to_owned())),
            Lit::Bool(truth) => Some(Self::Bool(truth.value)),
            Lit::Char(letter) => Some(Self::Char(letter.value())),
            Lit::Str(text) => Some(Self::Text(text.value())),
            _ => None,
        }
    }

    /// Whether its suffix, if it has one, is the name of this type.
    pub fn can_be(&self, primitive: &str) -> bool {
        let (Self::Integer(_, suffix) | Self::Float(_, _, suffix)) = self else { return true };
        suffix.is_empty() || suffix == primitive
    }

    /// The value of `const NAME: rust_type = value;`. A number gets the type as its suffix.
    pub(super) fn of_constant(rust_type: &TokenStream, value: &TokenStream) -> syn::Result<Self> {
        check_bracket_depth([rust_type.clone(), value.clone()].into_iter().collect())?;
        let Some(literal) = Self::of(value).or_else(|| Self::of_duration(value)) else {
            let message = "a loaded constant is a literal, or a `Duration` such as \
                `Duration::from_millis(500)`: define this one in Rust, and add it to the registry";
            return Err(syn::Error::new_spanned(value, message));
        };
        let written = name_text(rust_type);
        let name = written.rsplit("::").next().unwrap_or_default();
        let fits = literal.can_be(name);
        let is_in_range = |whole| bounds_of(name).is_some_and(|all| all.contains(whole));
        match (&literal, name) {
            (Self::Bool(_), "bool")
            | (Self::Char(_), "char")
            | (Self::Text(_), "&str" | "&'static str")
            | (Self::Duration(_), "Duration") => Ok(literal),
            (Self::Integer(whole, _), _)
                if fits && name.starts_with(['u', 'i']) && is_in_range(whole) =>
            {
                Ok(Self::Integer(*whole, name.to_owned()))
            }
            (&Self::Float(short, long, _), "f32" | "f64")
                if fits && (short.is_finite() || name == "f64" && long.is_finite()) =>
            {
                Ok(Self::Float(short, long, name.to_owned()))
            }
            _ => {
                let message = format!("`{}` cannot be loaded as a `{written}`", name_text(value));
                Err(syn::Error::new_spanned(value, message))
            }
        }
    }

    /// Reads a call such as `Duration::from_secs(2)`.
    fn of_duration(tokens: &TokenStream) -> Option<Self> {
        let mut tokens: Vec<_> = tokens.clone().into_iter().collect();
        let Some(TokenTree::Group(argument)) = tokens.pop() else { return None };
        let Self::Integer(whole, _) = Self::of(&argument.stream())? else { return None };
        let make = match name_text(&tokens.into_iter().collect()).split_once("Duration::")? {
            (_, "from_secs") => Duration::from_secs,
            (_, "from_millis") => Duration::from_millis,
            (_, "from_micros") => Duration::from_micros,
            (_, "from_nanos") => Duration::from_nanos,
            _ => return None,
        };
        Some(Self::Duration(make(whole.try_into().ok()?)))
    }
}

/// The values of an integer type, of `char` or of `bool`, as far as an `i128` holds them.
pub fn bounds_of(primitive: &str) -> Option<RangeInclusive<i128>> {
    let spare_bits = match primitive.get(1..)? {
        "8" => 120,
        "16" => 112,
        "32" => 96,
        "64" => 64,
        "128" => 0,
        "size" => 128 - usize::BITS,
        _ if primitive == "bool" => return Some(0..=1),
        _ => return (primitive == "char").then(|| 0..=u32::from(char::MAX).into()),
    };
    match &primitive[..1] {
        "i" => Some(i128::MIN >> spare_bits..=i128::MAX >> spare_bits),
        "u" => Some(0..=i128::MAX >> spare_bits.saturating_sub(1)),
        _ => None,
    }
}
