//! The literals and patterns that a loaded tree can hold without rustc's help.

use std::time::Duration;

use proc_macro2::{TokenStream, TokenTree};
use syn::Lit;

#[derive(Clone, Debug)]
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
}

pub enum Pattern {
    Any,
    /// A literal is a range of one.
    Range {
        low: Option<Literal>,
        high: Option<Literal>,
        includes_high: bool,
    },
    Other,
}

/// The alternatives of a pattern, each with its tokens. A guard holds for all, so it makes them one.
pub fn patterns(tokens: &TokenStream) -> Vec<(TokenStream, Pattern)> {
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    if tokens.iter().any(|token| matches!(token, TokenTree::Ident(word) if word == "if")) {
        return vec![(tokens.into_iter().collect(), Pattern::Other)];
    }
    let alternatives = tokens.split(|token| is(token, '|')).filter(|one| !one.is_empty());
    alternatives
        .map(|one| (one.iter().cloned().collect(), pattern(one).unwrap_or(Pattern::Other)))
        .collect()
}

fn pattern(tokens: &[TokenTree]) -> Option<Pattern> {
    if matches!(tokens, [TokenTree::Ident(word)] if word == "_") {
        return Some(Pattern::Any);
    }
    let (low, high, includes_high) =
        match tokens.windows(2).position(|pair| pair.iter().all(|dot| is(dot, '.'))) {
            None => (tokens, tokens, true),
            Some(dots) => match &tokens[dots + 2..] {
                [equals] if is(equals, '=') => return None,
                [equals, high @ ..] if is(equals, '=') => (&tokens[..dots], high, true),
                high => (&tokens[..dots], high, false),
            },
        };
    let end = |tokens: &[TokenTree]| match tokens {
        [] => Some(None),
        _ => Literal::of(&tokens.iter().cloned().collect()).map(Some),
    };
    Some(Pattern::Range { low: end(low)?, high: end(high)?, includes_high })
}

fn is(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}
