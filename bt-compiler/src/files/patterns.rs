//! The patterns that a loaded tree can match without rustc's help.

use proc_macro2::{TokenStream, TokenTree};

pub enum Pattern {
    Any,
    /// Each end may be a literal or a constant. One of those alone is a range of one.
    Range {
        low: Option<TokenStream>,
        high: Option<TokenStream>,
        includes_high: bool,
    },
    Other,
}

/// The alternatives of a pattern, each with its tokens. A guard holds for all, so it makes them one.
pub fn patterns(tokens: &TokenStream) -> Vec<(TokenStream, Pattern)> {
    if has_guard(tokens) {
        return vec![(tokens.clone(), Pattern::Other)];
    }
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    let alternatives = tokens.split(|token| is(token, '|')).filter(|one| !one.is_empty());
    alternatives
        .map(|one| (one.iter().cloned().collect(), pattern(one).unwrap_or(Pattern::Other)))
        .collect()
}

pub fn has_guard(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| matches!(token, TokenTree::Ident(word) if word == "if"))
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
    let end = |tokens: &[TokenTree]| (!tokens.is_empty()).then(|| tokens.iter().cloned().collect());
    Some(Pattern::Range { low: end(low), high: end(high), includes_high })
}

fn is(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}
