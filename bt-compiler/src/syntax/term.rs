//! `label: name<arguments>`: the one shape that nodes, arms and `from` all have.

use bt_kinds::Arm;
use bt_kinds::limits::MAX_LEVELS;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use super::cursor::Cursor;
use super::keyword::{Keyword, Lookup};
use crate::diagnostics::Diagnostics;

pub struct Term {
    pub label: Option<Ident>,
    pub name: Ident,
    pub lookup: Lookup,
    pub body: Body,
}

pub enum Body {
    Bare,
    Call(Group),
    Angled(Vec<Argument>),
    /// It has been reported and skipped.
    Broken,
}

impl Body {
    /// What stands in angle brackets.
    pub fn into_arguments(self) -> Vec<Argument> {
        match self {
            Self::Angled(arguments) => arguments,
            Self::Bare | Self::Call(_) | Self::Broken => Vec::new(),
        }
    }
}

pub enum Argument {
    Term(Term),
    /// A literal, a constant in braces, a type or a pattern; or a mistake. Never empty.
    Tokens(TokenStream),
}

/// Where errors about the argument point.
impl ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Term(term) => term.name.to_tokens(tokens),
            Self::Tokens(own) => own.to_tokens(tokens),
        }
    }
}

/// Whether the tree's tokens are used up: what follows ends it, or begins the next one.
pub fn is_at_end(cursor: &Cursor) -> bool {
    cursor.is_empty()
        || cursor.is_punct(0, ';')
        || (["type", "pub", "where"].iter().any(|word| cursor.is_word(0, word))
            && !cursor.is_punct(1, ':'))
}

/// Parses the root of a tree.
pub fn parse(cursor: &mut Cursor, diagnostics: &mut Diagnostics) -> Option<Argument> {
    let mut parser = Parser { diagnostics, is_too_deep: false, overfull: None };
    parser.argument(cursor, Depth::default())
}

/// Parses a `from` that stood among Rust.
pub fn parse_term(tokens: TokenStream, diagnostics: &mut Diagnostics) -> Option<Term> {
    match parse(&mut Cursor::new(tokens), diagnostics)? {
        Argument::Term(term) => Some(term),
        Argument::Tokens(_) => None,
    }
}

#[derive(Clone, Copy, Default)]
struct Depth {
    levels: usize,
    is_in_arm: bool,
}

struct Parser<'a> {
    diagnostics: &'a mut Diagnostics,
    is_too_deep: bool,
    /// The first node with more arguments than it can take: where a missing `>` likely belongs.
    overfull: Option<Ident>,
}

impl Parser<'_> {
    fn argument(&mut self, cursor: &mut Cursor, depth: Depth) -> Option<Argument> {
        while cursor.is_punct(0, '#') && matches!(cursor.peek(1), Some(TokenTree::Group(_))) {
            let message = "a node takes no attributes or doc comments: put them before the tree";
            self.diagnostics.error(cursor.take(2), message);
        }
        let mut label = None;
        while cursor.is_ident(0) && cursor.is_punct(1, ':') && !cursor.is_path_separator(1) {
            if let Some(first) = std::mem::replace(&mut label, cursor.ident()) {
                self.diagnostics.error(first, "a node has one label: remove this one");
            }
            cursor.next();
        }
        if cursor.is_ident(0) && !cursor.is_path_separator(1) && !is_at_end(cursor) {
            let name = cursor.ident()?;
            let lookup = Lookup::of(&name.to_string());
            let body = self.body(&name, lookup.keyword(), cursor, depth);
            return Some(Argument::Term(Term { label, name, lookup, body }));
        }
        // A value ends where a node begins, so that a missing comma is reported as one.
        let is_single = matches!(cursor.peek(0), Some(TokenTree::Literal(_) | TokenTree::Group(_)))
            && cursor.is_ident(1);
        let tokens = if is_single { cursor.take(1) } else { cursor.take_argument() };
        if tokens.is_empty() {
            self.diagnostics.error_at(cursor.span(), "expected a node, such as `act(function)`");
            return None;
        }
        Some(Argument::Tokens(tokens))
    }

    fn body(
        &mut self,
        name: &Ident,
        keyword: Option<Keyword>,
        cursor: &mut Cursor,
        depth: Depth,
    ) -> Body {
        // An arm or a `between` is no level of the tree, unless it is wrongly inside another.
        let is_arm = matches!(keyword, Some(Keyword::Arm(_) | Keyword::Between));
        let is_level = keyword != Some(Keyword::From) && (!is_arm || depth.is_in_arm);
        let depth = Depth { levels: depth.levels + usize::from(is_level), is_in_arm: is_arm };
        let group = [Delimiter::Parenthesis, Delimiter::Bracket, Delimiter::Brace]
            .into_iter()
            .find_map(|delimiter| cursor.group(delimiter));
        if depth.levels > MAX_LEVELS {
            if !std::mem::replace(&mut self.is_too_deep, true) {
                let message = format!(
                    "this node is more than {MAX_LEVELS} levels deep: move a branch above it into a `subtree`"
                );
                self.diagnostics.error(name, message);
            }
            if group.is_none() && cursor.is_punct(0, '<') {
                cursor.take_angled();
            }
            return Body::Broken;
        }
        match (group, keyword) {
            (Some(group), Some(keyword)) if !keyword.takes_rust() && name == keyword.word() => {
                let message = format!("`{keyword}` is written `{}`", keyword.example());
                self.diagnostics.error(&group, message);
                let arguments =
                    self.arguments(Some(keyword), &mut Cursor::new(group.stream()), depth);
                if arguments.is_empty() { Body::Broken } else { Body::Angled(arguments) }
            }
            (Some(group), _) => Body::Call(group),
            (None, _) if cursor.eat_punct('<') => {
                let arguments = self.arguments(keyword, cursor, depth);
                if keyword
                    .and_then(Keyword::most_arguments)
                    .is_some_and(|most| arguments.len() > most)
                {
                    self.overfull.get_or_insert_with(|| name.clone());
                }
                if !cursor.eat_punct('>') {
                    self.report_unclosed(name);
                }
                Body::Angled(arguments)
            }
            (None, _) => Body::Bare,
        }
    }

    fn arguments(
        &mut self,
        keyword: Option<Keyword>,
        cursor: &mut Cursor,
        depth: Depth,
    ) -> Vec<Argument> {
        let is_closed = |cursor: &Cursor| is_at_end(cursor) || cursor.is_punct(0, '>');
        let mut arguments = Vec::new();
        while !is_closed(cursor) {
            let rust = if keyword == Some(Keyword::Arm(Arm::Case)) && arguments.is_empty() {
                take_pattern(cursor)
            } else if keyword.is_some_and(|keyword| keyword.has_rust_at(arguments.len())) {
                cursor.take_argument()
            } else {
                TokenStream::new()
            };
            if rust.is_empty() {
                arguments.extend(self.argument(cursor, depth));
            } else {
                arguments.push(Argument::Tokens(rust));
            }
            if cursor.eat_punct(',') || is_closed(cursor) {
                continue;
            }
            if matches!(cursor.peek(0), Some(TokenTree::Punct(_) | TokenTree::Group(_))) {
                self.diagnostics
                    .error(cursor.take_argument(), "expected `,` or `>` in place of this");
                cursor.eat_punct(',');
            } else {
                self.diagnostics.error_at(cursor.span(), "a `,` is missing before this");
            }
        }
        arguments
    }

    fn report_unclosed(&mut self, name: &Ident) {
        if std::mem::replace(&mut self.diagnostics.is_unbalanced, true) || self.is_too_deep {
            return;
        }
        if let Some(overfull) = &self.overfull {
            let message = format!("`{overfull}<` is not closed: add a `>` after its last argument");
            self.diagnostics.error(overfull, message);
        } else {
            let message = format!("a `>` is missing: close `{name}<`, or a node inside it");
            self.diagnostics.error(name, message);
        }
    }
}

fn take_pattern(cursor: &mut Cursor) -> TokenStream {
    let mut pattern =
        cursor.take_balanced(|cursor| cursor.is_punct(0, ',') || cursor.is_word(0, "if"));
    // In a guard, a `<` after an operand compares or shifts. Any other opens generic arguments.
    let mut follows_operand = false;
    let is_in_guard = cursor.is_word(0, "if");
    while is_in_guard && !(cursor.is_empty() || cursor.is_punct(0, ',') || cursor.is_punct(0, ';'))
    {
        if cursor.is_punct(0, '<') && !follows_operand {
            pattern.extend(cursor.take_angled());
            follows_operand = true;
        } else if cursor.is_pair(0, ['<', '<']) {
            pattern.extend(cursor.take(2));
            follows_operand = false;
        } else {
            let is_sign = matches!(cursor.peek(0), Some(TokenTree::Punct(_)));
            follows_operand = cursor.is_punct(0, '?') || !(is_sign || cursor.is_word(0, "if"));
            pattern.extend(cursor.next());
        }
    }
    pattern
}
