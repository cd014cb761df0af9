//! The items of one file: calls of `bt!`, constants and imports.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use super::{Literal, Problems};
use crate::syntax::{self, Cursor, Input, Named};

/// Reading a number, and comparing two names, take quadratic time.
const MAX_TOKEN_BYTES: usize = 1024;

const FORM: &str = "a file holds named trees, as in `bt!(type Name: Tree<Context> = node;);`, \
    and constants";

#[derive(Default)]
pub struct Items {
    pub trees: Vec<Named>,
    /// One with an error has no value.
    pub constants: Vec<(Ident, Option<Literal>)>,
    /// Whether an error may have hidden some.
    pub is_cut_short: bool,
}

pub fn read(text: &str, errors: &mut Problems) -> Items {
    let mut items = Items::default();
    let Some(mut cursor) = tokens(text, errors).map(Cursor::new) else {
        return Items { is_cut_short: true, ..items };
    };
    while !cursor.is_empty() && !items.is_cut_short {
        if let Err(error) = items.add(&mut cursor, errors) {
            errors.add_all([error]);
            items.is_cut_short = true;
        }
    }
    items
}

fn tokens(text: &str, errors: &mut Problems) -> Option<TokenStream> {
    if let Some((start, _)) = text.match_indices('\r').next() {
        let message =
            "a line ends in a lone CR, which ends no comment: save the file with LF or CRLF";
        errors.add_bytes(start..start + 1, message);
        return None;
    }
    let message = "cannot read on from here: a bracket, quote or comment has no partner, \
        or this is no Rust token";
    let tokens: TokenStream =
        text.parse().map_err(|it: proc_macro2::LexError| errors.add(&it.span(), message)).ok()?;
    let mut long = flattened(tokens.clone()).filter(|token| {
        let text = token.to_string();
        // A doc comment is a string too.
        text.len() > MAX_TOKEN_BYTES && !text.trim_start_matches(['r', '#']).starts_with('"')
    });
    let Some(token) = long.next() else { return Some(tokens) };
    errors.add(&token, format!("a name or a number has at most {MAX_TOKEN_BYTES} bytes"));
    None
}

/// All tokens but the brackets, in no order. It does not recurse, so any depth will do.
fn flattened(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut rest = Vec::from_iter(tokens);
    std::iter::from_fn(move || {
        loop {
            match rest.pop()? {
                TokenTree::Group(group) => rest.extend(group.stream()),
                token @ (TokenTree::Ident(_) | TokenTree::Punct(_) | TokenTree::Literal(_)) => {
                    return Some(token);
                }
            }
        }
    })
}

/// `cfg_attr` is left alone unless it holds a `cfg`, since other attributes change no tree.
pub fn refuse_conditions(attributes: TokenStream, errors: &mut Problems) {
    for word in flattened(attributes).filter(|it| matches!(it, TokenTree::Ident(it) if it == "cfg"))
    {
        let message = "`cfg` cannot be loaded, since only rustc knows what is set: \
            ask a `cond`, or give each build a file of its own";
        errors.add(&word, message);
    }
}

impl Items {
    /// An error that it returns leaves the cursor at no known place.
    fn add(&mut self, cursor: &mut Cursor, errors: &mut Problems) -> syn::Result<()> {
        let malformed = |cursor: &Cursor| syn::Error::new(cursor.span(), FORM);
        if cursor.is_punct(0, '#') && cursor.is_punct(1, '!') {
            let message = "a file cannot document itself or have an attribute: write `//`";
            return Err(syn::Error::new(cursor.span(), message));
        }
        refuse_conditions(syntax::attributes(cursor).into_iter().collect(), errors);
        if cursor.eat_word("pub") {
            cursor.group(Delimiter::Parenthesis);
        }
        let mut needs_semicolon = true;
        if cursor.eat_word("use") {
            // The registry says what each name means.
            cursor.take_until(|cursor| cursor.is_punct(0, ';'));
        } else if cursor.eat_word("const") {
            self.add_constant(cursor, errors).ok_or_else(|| {
                syn::Error::new(cursor.span(), "a constant is written `const NAME: i32 = 30;`")
            })?;
        } else {
            let error = malformed(cursor);
            // A path may come before it.
            cursor.take_until(|it| !it.is_punct(0, ':') && !it.is_path_separator(1));
            let name = cursor.ident().filter(|name| name == "bt" && cursor.eat_punct('!'));
            let (Some(name), Some(TokenTree::Group(trees))) = (name, cursor.next()) else {
                return Err(error);
            };
            needs_semicolon = trees.delimiter() != Delimiter::Brace;
            self.add_trees(&name, &trees.stream(), errors);
        }
        if needs_semicolon && !cursor.eat_punct(';') {
            errors.add(&cursor.previous_span(), "a `;` is missing after this");
        }
        Ok(())
    }

    fn add_trees(&mut self, name: &Ident, tokens: &TokenStream, errors: &mut Problems) {
        match syntax::parse(tokens.clone()) {
            Ok(Input::Named { trees, stray }) => {
                self.trees.extend(trees);
                return errors.add_all(stray.errors);
            }
            Err(error) if !tokens.is_empty() => errors.add_all([error]),
            Ok(Input::Inline(_)) | Err(_) => errors.add(name, FORM),
        }
        self.is_cut_short = true;
    }

    fn add_constant(&mut self, cursor: &mut Cursor, errors: &mut Problems) -> Option<()> {
        let name = cursor.ident().filter(|_| cursor.eat_punct(':'))?;
        let rust_type = cursor.take_until(|it| it.is_punct(0, '=') || it.is_punct(0, ';'));
        cursor.eat_punct('=').then_some(())?;
        let value = cursor.take_until(|cursor| cursor.is_punct(0, ';'));
        (!value.is_empty() && !rust_type.is_empty()).then_some(())?;
        let value = Literal::of_constant(&rust_type, &value);
        self.constants.push((name, value.map_err(|error| errors.add_all([error])).ok()));
        Some(())
    }
}
