//! A position in a list of tokens. Angle brackets are not token groups, so it counts them.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

pub struct Cursor {
    tokens: Vec<TokenTree>,
    at: usize,
}

impl Cursor {
    /// Opens the invisible groups that `macro_rules!` puts around its fragments.
    pub fn new(stream: TokenStream) -> Self {
        let (mut tokens, mut open) = (Vec::new(), vec![stream.into_iter()]);
        while let Some(innermost) = open.last_mut() {
            match innermost.next() {
                Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::None => {
                    open.push(group.stream().into_iter());
                }
                Some(token) => tokens.push(token),
                None => _ = open.pop(),
            }
        }
        Self { tokens, at: 0 }
    }

    /// Keeps invisible groups, which hold an expression together.
    pub fn of_expression(stream: TokenStream) -> Self {
        Self { tokens: stream.into_iter().collect(), at: 0 }
    }

    /// Replaces the tokens up to the next `;`.
    pub fn rewrite_item(&mut self, rewrite: impl FnOnce(TokenStream) -> TokenStream) {
        let start = self.at;
        let item = self.take_until(|cursor| cursor.is_punct(0, ';'));
        self.tokens.splice(start..self.at, rewrite(item));
        self.at = start;
    }

    pub fn peek(&self, ahead: usize) -> Option<&TokenTree> {
        self.tokens.get(self.at + ahead)
    }

    pub fn is_empty(&self) -> bool {
        self.peek(0).is_none()
    }

    /// Of the next token, or at the end of the last.
    pub fn span(&self) -> Span {
        self.peek(0).or(self.tokens.last()).map_or_else(Span::call_site, TokenTree::span)
    }

    pub fn previous_span(&self) -> Span {
        self.tokens[..self.at].last().map_or_else(Span::call_site, TokenTree::span)
    }

    pub fn next(&mut self) -> Option<TokenTree> {
        let token = self.peek(0)?.clone();
        self.at += 1;
        Some(token)
    }

    pub fn is_punct(&self, ahead: usize, wanted: char) -> bool {
        matches!(self.peek(ahead), Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
    }

    pub fn is_word(&self, ahead: usize, wanted: &str) -> bool {
        matches!(self.peek(ahead), Some(TokenTree::Ident(ident)) if ident == wanted)
    }

    pub fn is_ident(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), Some(TokenTree::Ident(_)))
    }

    /// Whether a two-character operator such as `::` or `->` stands there.
    pub fn is_pair(&self, ahead: usize, [first, second]: [char; 2]) -> bool {
        matches!(self.peek(ahead), Some(TokenTree::Punct(punct))
            if punct.as_char() == first && punct.spacing() == Spacing::Joint)
            && self.is_punct(ahead + 1, second)
    }

    pub fn is_path_separator(&self, ahead: usize) -> bool {
        self.is_pair(ahead, [':', ':'])
    }

    pub fn eat_punct(&mut self, wanted: char) -> bool {
        self.is_punct(0, wanted) && self.next().is_some()
    }

    pub fn eat_word(&mut self, wanted: &str) -> bool {
        self.is_word(0, wanted) && self.next().is_some()
    }

    pub fn ident(&mut self) -> Option<Ident> {
        let TokenTree::Ident(ident) = self.peek(0)?.clone() else {
            return None;
        };
        self.at += 1;
        Some(ident)
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let TokenTree::Group(group) = self.peek(0)?.clone() else {
            return None;
        };
        (group.delimiter() == delimiter).then(|| {
            self.at += 1;
            group
        })
    }

    pub fn take(&mut self, count: usize) -> TokenStream {
        detached((0..count).map_while(|_| self.next()).collect())
    }

    /// Takes tokens until `stop` holds, with no regard for angle brackets.
    pub fn take_until(&mut self, stop: impl Fn(&Self) -> bool) -> TokenStream {
        detached(std::iter::from_fn(|| if stop(self) { None } else { self.next() }).collect())
    }

    /// Takes tokens up to a comma, and skips that.
    pub fn take_item(&mut self) -> TokenStream {
        let item = self.take_until(|cursor| cursor.is_punct(0, ','));
        self.next();
        item
    }

    /// Takes tokens up to a `;`, a `>` that they did not open, or a place outside angle
    /// brackets where `stop` holds.
    pub fn take_balanced(&mut self, stop: impl Fn(&Self) -> bool) -> TokenStream {
        let (start, mut depth) = (self.at, 0_usize);
        while !self.is_empty() && !self.is_punct(0, ';') {
            if depth == 0 && (self.is_punct(0, '>') || stop(self)) {
                break;
            }
            depth += usize::from(self.is_punct(0, '<'));
            depth -= usize::from(self.is_punct(0, '>'));
            let is_pair = self.is_pair(0, ['-', '>']) || self.is_path_separator(0);
            self.at += if is_pair { 2 } else { 1 };
        }
        detached(self.tokens[start..self.at].to_vec())
    }

    /// Takes one argument of a node.
    pub fn take_argument(&mut self) -> TokenStream {
        self.take_balanced(|cursor| cursor.is_punct(0, ','))
    }

    /// Takes `<`, what follows, and the matching `>` if there is one.
    pub fn take_angled(&mut self) -> TokenStream {
        let mut tokens = self.take(1);
        tokens.extend(self.take_balanced(|_| false));
        if self.is_punct(0, '>') {
            tokens.extend(self.next());
        }
        tokens
    }

    /// For each `<` from here on, how far ahead its `>` is; other tokens have `None`.
    pub fn closing_angles(&self) -> Vec<Option<usize>> {
        let mut closing = vec![None; self.tokens.len() - self.at];
        let mut open = Vec::new();
        for ahead in 0..closing.len() {
            let ends_arrow = ahead > 0 && self.is_pair(ahead - 1, ['-', '>']);
            if self.is_punct(ahead, '<') {
                open.push(ahead);
            } else if let (true, false) = (self.is_punct(ahead, '>'), ends_arrow) {
                if let Some(opening) = open.pop() {
                    closing[opening] = Some(ahead - opening);
                }
            }
        }
        closing
    }
}

/// A last sign that touched a `,` or a `>` would join whatever is generated after it: the pattern
/// `2..` and its `=>` would be read as `2..=` and `>`.
fn detached(mut tokens: Vec<TokenTree>) -> TokenStream {
    if let Some(TokenTree::Punct(last)) = tokens.last_mut() {
        let span = last.span();
        *last = Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    tokens.into_iter().collect()
}
