//! The little that must be known of the user's Rust, which is otherwise passed on unread.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::quote;

use super::cursor::Cursor;
use super::passed::{Passed, split_arguments};

/// Splits `Type, rest` at the comma.
pub fn split_type(tokens: TokenStream) -> (TokenStream, TokenStream) {
    let mut cursor = Cursor::of_expression(tokens);
    let first = cursor.take_argument();
    cursor.eat_punct(',');
    (first, cursor.take_until(|_| false))
}

/// Splits `function, rest` at the comma, and restores what rustfmt dropped from the function.
pub fn split_function(tokens: TokenStream) -> (TokenStream, TokenStream) {
    let mut cursor = Cursor::of_expression(restore_turbofish(tokens));
    let length = if is_closure(&cursor) { closure_length(&cursor) } else { path_length(&cursor) };
    let first = cursor.take(length);
    cursor.eat_punct(',');
    (first, cursor.take_until(|_| false))
}

fn path_length(cursor: &Cursor) -> usize {
    let (closing, mut length) = (cursor.closing_angles(), 0);
    while length < closing.len() && !cursor.is_punct(length, ',') {
        length += 1 + closing[length].unwrap_or(0);
    }
    length
}

/// Its parameters and types hold commas. It ends at the first that cannot be in either, or that
/// only arguments follow.
fn closure_length(cursor: &Cursor) -> usize {
    let tokens: Vec<_> = (0..).map_while(|ahead| cursor.peek(ahead)).collect();
    let (mut bars, mut may_be_nested) = (0, false);
    for ahead in 0..tokens.len() {
        if bars >= 2 && cursor.is_punct(ahead, ',') {
            let rest = tokens[ahead + 1..].iter().copied().cloned().collect();
            if !may_be_nested || split_arguments(rest).iter().all(|item| Passed::of(item).is_some())
            {
                return ahead;
            }
        }
        may_be_nested |= bars >= 2 && (cursor.is_punct(ahead, '<') || cursor.is_punct(ahead, '|'));
        bars += usize::from(cursor.is_punct(ahead, '|'));
    }
    tokens.len()
}

/// Whether the function is a closure that is written in place.
pub fn is_written_closure(function: &TokenStream) -> bool {
    is_closure(&Cursor::new(function.clone()))
}

/// The first word of the function, if that is only a path.
pub fn path_start(function: &TokenStream) -> Option<Ident> {
    let mut cursor = Cursor::new(function.clone());
    let first = cursor.ident()?;
    while cursor.is_path_separator(0) {
        cursor.take(2);
        if cursor.is_punct(0, '<') {
            cursor.take_angled();
        } else {
            cursor.ident()?;
        }
    }
    cursor.is_empty().then_some(first)
}

/// The function in `{ function }`, or `None` if the tokens are not in braces.
pub fn function(tokens: &TokenStream) -> Option<TokenStream> {
    let mut cursor = Cursor::new(tokens.clone());
    let inside = cursor.group(Delimiter::Brace).filter(|_| cursor.is_empty())?.stream();
    let has_statements = inside.clone().into_iter().any(|token| match token {
        TokenTree::Punct(punct) => punct.as_char() == ';',
        TokenTree::Ident(word) => word == "fn",
        TokenTree::Group(_) | TokenTree::Literal(_) => false,
    });
    // New braces, since rustc would call the user's own needless.
    Some(if has_statements { quote!({ #inside }) } else { inside })
}

/// Finds the mistakes after which rustc would read on, and then blame the code around them.
///
/// # Errors
///
/// At a `;`, or at an operand that follows another.
pub fn check_expression(tokens: &TokenStream) -> syn::Result<()> {
    /// The keywords that can stand beside an operand.
    const JOINING: &str = "as async break const continue dyn else extern fn for if impl in let \
        loop match move mut raw ref return safe static unsafe use while";
    let (mut follows_operand, mut follows_quote) = (false, false);
    for token in tokens.clone() {
        let is_operand = match &token {
            TokenTree::Punct(punct) if punct.as_char() == ';' => {
                return Err(syn::Error::new(punct.span(), "a function has no `;`: remove it"));
            }
            TokenTree::Ident(word) => {
                !follows_quote && !JOINING.split_whitespace().any(|joining| word == joining)
            }
            TokenTree::Literal(_) => true,
            TokenTree::Punct(_) | TokenTree::Group(_) => false,
        };
        if is_operand && follows_operand {
            return Err(syn::Error::new(
                token.span(),
                "a `,` or an operator is missing before this",
            ));
        }
        let is_call = matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis);
        follows_operand = is_operand || is_call;
        follows_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
    }
    Ok(())
}

fn is_closure(cursor: &Cursor) -> bool {
    cursor.is_punct(0, '|')
        || cursor.is_punct(0, '#')
        || ["move", "for", "async"].iter().any(|word| cursor.is_word(0, word))
}

/// rustfmt reads a tree as a type and drops the `::` of `step::<3>`. This puts it back.
pub fn restore_turbofish(tokens: TokenStream) -> TokenStream {
    restore(tokens, true)
}

fn restore(tokens: TokenStream, is_outermost: bool) -> TokenStream {
    let mut cursor = Cursor::of_expression(tokens);
    let closing = cursor.closing_angles();
    let mut restored = Vec::new();
    // rustfmt leaves a tree alone if it holds a closure or a guard.
    while !is_closure(&cursor) && !cursor.is_word(0, "if") {
        let generics = closing.get(restored.len() + 1).copied().flatten().filter(|&length| {
            let after = length + 2;
            cursor.is_ident(0)
                // After these, `<` begins a path such as `<T>::MAX`.
                && !["as", "mut"].iter().any(|word| cursor.is_word(0, word))
                && (cursor.is_path_separator(after)
                    || match cursor.peek(after) {
                        None => true,
                        Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), ',' | '|'),
                        // Among arguments, `a < b, c > (d)` compares.
                        Some(TokenTree::Group(_)) => is_outermost,
                        Some(_) => false,
                    })
        });
        match (cursor.next(), generics) {
            (None, _) => break,
            (Some(name), Some(length)) => {
                let colons =
                    [Spacing::Joint, Spacing::Alone].map(|spacing| Punct::new(':', spacing));
                restored.push(quote!(#name #(#colons)*));
                restored.extend(cursor.take(length + 1).into_iter().map(TokenStream::from));
            }
            (Some(TokenTree::Group(group)), _) if group.delimiter() != Delimiter::Brace => {
                let is_outermost = is_outermost && group.delimiter() == Delimiter::None;
                let mut inner =
                    Group::new(group.delimiter(), restore(group.stream(), is_outermost));
                inner.set_span(group.span());
                restored.push(TokenTree::from(inner).into());
            }
            (Some(token), _) => restored.push(token.into()),
        }
    }
    restored.push(cursor.take_until(|_| false));
    restored.into_iter().collect()
}
