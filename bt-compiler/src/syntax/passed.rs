//! The shapes of arguments and declarations, which stand among Rust and not among nodes.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::cursor::Cursor;

/// What an argument looks like.
pub enum Passed {
    Variable {
        name: Ident,
        is_mutable: bool,
    },
    Literal,
    /// `const { .. }`
    Constant(Group),
    Braces(Group),
    From,
}

impl Passed {
    pub fn of(tokens: &TokenStream) -> Option<Self> {
        let mut cursor = Cursor::new(tokens.clone());
        let braces = |cursor: &mut Cursor| {
            cursor.group(Delimiter::Brace).filter(|braces| !braces.stream().is_empty())
        };
        let passed = if cursor.eat_punct('&') {
            let is_mutable = cursor.eat_word("mut");
            Self::Variable { name: cursor.ident()?, is_mutable }
        } else if cursor.eat_word("from") {
            let is_called = cursor.is_punct(0, '<') && !cursor.take_angled().is_empty()
                || cursor.group(Delimiter::Parenthesis).is_some();
            is_called.then_some(Self::From)?
        } else if cursor.eat_word("const") {
            Self::Constant(braces(&mut cursor)?)
        } else if cursor.eat_word("true") || cursor.eat_word("false") {
            Self::Literal
        } else if let Some(TokenTree::Group(_)) = cursor.peek(0) {
            Self::Braces(braces(&mut cursor)?)
        } else {
            cursor.eat_punct('-');
            matches!(cursor.next()?, TokenTree::Literal(_)).then_some(Self::Literal)?
        };
        cursor.is_empty().then_some(passed)
    }
}

/// `name: Type`, or `name = Type`.
pub struct Declaration {
    pub name: Ident,
    pub rust_type: TokenStream,
}

impl Declaration {
    pub fn of(tokens: TokenStream) -> Option<Self> {
        let mut cursor = Cursor::new(tokens);
        // syn refuses the keywords.
        let name = syn::parse2(cursor.take(1)).ok()?;
        let is_declared =
            !cursor.is_path_separator(0) && (cursor.eat_punct(':') || cursor.eat_punct('='));
        is_declared.then(|| Self { name, rust_type: cursor.take_until(|_| false) })
    }
}

/// Splits arguments at their commas.
pub fn split_arguments(tokens: TokenStream) -> Vec<TokenStream> {
    let (mut cursor, mut items) = (Cursor::of_expression(tokens), Vec::new());
    while !cursor.is_empty() {
        let mut item = cursor.take_argument();
        // What is left of one that is not an argument.
        item.extend(cursor.take_item());
        items.extend((!item.is_empty()).then_some(item));
    }
    items
}
