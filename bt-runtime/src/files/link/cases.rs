//! The patterns of a `switch`, and whether they cover every value.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bt_compiler::files::{self, Literal, Span, TokenStream, bounds_of};
use bt_compiler::syntax::name_text;

use super::Linker;
use super::values::all;
use crate::files::Registry;
use crate::files::call::Pattern;
use crate::files::probe::Scalar;
use crate::files::registry::Role;

/// Only its answers tell what a registered pattern covers. It is asked about this many values at
/// each end of a gap.
const VALUES_TRIED: i128 = 256;

impl<R: Registry> Linker<'_, R> {
    /// The alternatives of each case, for a value of the type `matched`.
    pub(super) fn cases(
        &mut self,
        switch: Span,
        written: &[&TokenStream],
        matched: usize,
    ) -> Option<Vec<Vec<Pattern>>> {
        let cases = all(written.iter().map(|pattern| self.case(pattern, matched)))?;
        let unguarded = written.iter().zip(&cases).filter(|(it, _)| !files::has_guard(it));
        let patterns: Vec<_> = unguarded.flat_map(|(_, case)| case).collect();
        if let Some(value) = Self::uncovered(&patterns, matched) {
            let message = format!("no case covers `{value}`: add one, or end with `case<_, ..>`");
            self.errors.add(&switch, message);
        }
        Some(cases)
    }

    fn case(&mut self, written: &TokenStream, matched: usize) -> Option<Vec<Pattern>> {
        let known = Self::entries(Role::Case).filter(|(_, entry)| entry.own_type == matched);
        let registered = |tokens: &TokenStream| {
            let text = name_text(tokens);
            Some(Pattern::Entry(known.clone().find(|(_, entry)| entry.name == text)?.0))
        };
        if let Some(pattern) = registered(written) {
            return Some(Vec::from([pattern]));
        }
        let alternatives = files::patterns(written);
        if alternatives.is_empty() {
            self.errors.add(written, "expected a pattern");
        }
        all(alternatives.into_iter().map(|(tokens, pattern)| {
            let pattern = registered(&tokens).or_else(|| self.plain(pattern, matched));
            if matches!(&pattern, Some(Pattern::Range(range)) if range.is_empty()) {
                self.errors.add(&tokens, "this range is empty: write its lower end first");
                return None;
            }
            if pattern.is_none() {
                let (text, name) = (name_text(&tokens), R::__TYPES[matched].name);
                let advice = self.advice(name, &text, known.clone().map(|(_, entry)| entry.name));
                let message = format!("a loaded pattern is `_`, a literal, a range or a `case` of the registry, which has no such case for `{name}`{advice}");
                self.errors.add(&tokens, message);
            }
            pattern
        }))
    }

    fn plain(&mut self, pattern: files::Pattern, matched: usize) -> Option<Pattern> {
        let mut whole = |end: Option<TokenStream>, open: i128| {
            let Some(end) = end else { return Some(open) };
            match R::__scalar(&Self::literal(matched, &self.literal_in(&end)?)?)? {
                Scalar::Integer(whole) => Some(whole),
                Scalar::Score(_) | Scalar::Duration(_) => None,
            }
        };
        match pattern {
            files::Pattern::Any => Some(Pattern::Any),
            files::Pattern::Range { low: None, high: None, .. } | files::Pattern::Other => None,
            files::Pattern::Range { low, high, includes_high } => {
                let less = i128::from(!includes_high && high.is_some());
                let (low, high) = (whole(low, i128::MIN)?, whole(high, i128::MAX)?);
                Some(Pattern::Range(low..=high.checked_sub(less)?))
            }
        }
    }

    /// A value that no pattern matches, as it is written, if the type is one whose values are known.
    fn uncovered(patterns: &[&Pattern], matched: usize) -> Option<String> {
        let primitive = R::__TYPES[matched].primitive;
        let (first, last) = bounds_of(primitive)?.into_inner();
        let (mut ranges, mut registered) = (Vec::new(), Vec::new());
        for pattern in patterns {
            match pattern {
                Pattern::Any => return None,
                Pattern::Range(range) => ranges.push((*range.start(), *range.end())),
                Pattern::Entry(entry) => registered.push(*entry),
            }
        }
        if primitive == "char" {
            // Surrogates, which no `char` is.
            ranges.push((0xD800, 0xDFFF));
        }
        ranges.sort_unstable();
        registered.sort_unstable();
        registered.dedup();
        let (mut gaps, mut next) = (Vec::new(), Some(first));
        for (low, high) in ranges {
            gaps.extend(next.filter(|&next| next < low).map(|next| (next, low - 1)));
            next = next.zip(high.checked_add(1)).map(|(next, after)| next.max(after));
        }
        gaps.extend(next.map(|next| (next, last)));
        let mut tried = gaps.into_iter().flat_map(|(low, high)| {
            let near_low = low..=high.min(low.saturating_add(VALUES_TRIED));
            near_low.chain(low.max(high.saturating_sub(VALUES_TRIED))..=high)
        });
        tried.find_map(|whole| {
            let (literal, text) = match primitive {
                "bool" => (Literal::Bool(whole == 1), (whole == 1).to_string()),
                "char" => {
                    let letter = char::from_u32(whole.try_into().ok()?)?;
                    (Literal::Char(letter), format!("{letter:?}"))
                }
                _ => (Literal::Integer(whole, String::new()), whole.to_string()),
            };
            let value = R::__literal(matched, &literal)?;
            (!registered.iter().any(|&entry| R::__matches(entry, &value))).then_some(text)
        })
    }
}
