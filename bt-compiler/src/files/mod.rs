//! The text of a `.bt` file to checked trees, for a program that loads it as it runs.

mod literal;

use std::collections::BTreeSet;

pub use literal::{Literal, Pattern, patterns};
use proc_macro2::{Ident, Spacing, TokenTree};
pub use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;

use crate::check::{Header, check, warn};
use crate::diagnostics::Diagnostics;
use crate::syntax::{self, Input, Named, Parameter};
use crate::tree::Tree;

/// Reading a number, and comparing two names, take quadratic time.
const MAX_TOKEN_BYTES: usize = 1024;

const FORM: &str = "a file holds named trees, as in `bt!(type Name: Tree<Context> = node;);`";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// In bytes.
    pub start: usize,
    pub end: usize,
    pub message: String,
}

/// In the order of the text, and each only once.
#[derive(Default)]
pub struct Problems(pub BTreeSet<Problem>);

impl Problems {
    pub fn add(&mut self, at: &impl Spanned, message: impl Into<String>) {
        let bytes = at.span().byte_range();
        self.0.insert(Problem { start: bytes.start, end: bytes.end, message: message.into() });
    }

    fn add_all(&mut self, errors: impl IntoIterator<Item = syn::Error>) {
        for error in errors.into_iter().flatten() {
            self.add(&error.span(), error.to_string());
        }
    }
}

pub struct NamedTree {
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub tree: Tree,
}

/// A tree with errors is there too, with stand-ins for its broken nodes.
#[derive(Default)]
pub struct File {
    pub trees: Vec<NamedTree>,
    pub errors: Problems,
    pub warnings: Problems,
}

pub fn read(text: &str) -> File {
    let mut file = File::default();
    if let Some((start, _)) =
        text.match_indices('\r').find(|&(at, _)| !text[at..].starts_with("\r\n"))
    {
        let message =
            "a line ends in a lone CR, which ends no comment: save the file with LF or CRLF";
        file.errors.0.insert(Problem { start, end: start + 1, message: message.into() });
        return file;
    }
    let mut forms = match text.parse::<TokenStream>() {
        Ok(tokens) => match long_token(tokens.clone()) {
            None => parse(tokens, &mut file.errors),
            Some(token) => {
                let message = format!("a name or a literal has at most {MAX_TOKEN_BYTES} bytes");
                file.errors.add(&token, message);
                Vec::new()
            }
        },
        Err(error) => {
            let message = "cannot read on from here: a bracket, quote or comment has no partner, \
                or this is no Rust token";
            file.errors.add(&error.span(), message);
            Vec::new()
        }
    };
    let checked = forms.iter_mut().map(|form| {
        let header = Header { name: Some(&form.name), parameters: &form.parameters };
        check(form.root.take(), header, &mut form.diagnostics)
    });
    let trees: Vec<_> = checked.collect();
    warn(
        (forms.iter_mut().zip(&trees))
            .map(|(form, tree)| (Some(&form.name), tree, &mut form.diagnostics)),
    );
    let mut names = BTreeSet::new();
    for (Named { name, parameters, generics, diagnostics, .. }, tree) in
        forms.into_iter().zip(trees)
    {
        let Diagnostics { errors, warnings, .. } = diagnostics;
        file.errors.add_all(errors);
        for (span, message) in warnings {
            file.warnings.add(&span, message);
        }
        if !generics.params.is_empty() {
            file.errors
                .add(&generics, "a generic tree cannot be loaded: give it a parameter instead");
        }
        if !names.insert(name.clone()) {
            file.errors
                .add(&name, format!("the file already has a tree `{name}`: rename this one"));
        }
        file.trees.push(NamedTree { name, parameters, tree });
    }
    file
}

fn long_token(tokens: TokenStream) -> Option<TokenTree> {
    let mut streams = vec![tokens];
    while let Some(stream) = streams.pop() {
        for token in stream {
            if let TokenTree::Group(group) = token {
                streams.push(group.stream());
            } else if token.to_string().len() > MAX_TOKEN_BYTES {
                return Some(token);
            }
        }
    }
    None
}

/// The trees of each `bt!(..);` in turn.
fn parse(tokens: TokenStream, errors: &mut Problems) -> Vec<Named> {
    let (tokens, mut forms): (Vec<_>, _) = (tokens.into_iter().collect(), Vec::new());
    let mut rest = &tokens[..];
    while let [first, later @ ..] = rest {
        rest = match (first, later) {
            (TokenTree::Punct(end), _) if matches!(end.as_char(), ';' | ':') => later,
            // A path before `bt`.
            (TokenTree::Ident(_), [TokenTree::Punct(colon), ..])
                if colon.as_char() == ':' && colon.spacing() == Spacing::Joint =>
            {
                later
            }
            (
                TokenTree::Ident(name),
                [TokenTree::Punct(bang), TokenTree::Group(trees), later @ ..],
            ) if name == "bt" && bang.as_char() == '!' => {
                match syntax::parse(trees.stream()) {
                    Ok(Input::Named { trees, stray }) => {
                        forms.extend(trees);
                        errors.add_all(stray.errors);
                    }
                    Ok(Input::Inline(_)) => errors.add(name, FORM),
                    Err(_) if trees.stream().is_empty() => errors.add(name, FORM),
                    Err(error) => errors.add_all([error]),
                }
                later
            }
            _ => {
                errors.add(&first.span(), FORM);
                break;
            }
        };
    }
    forms
}

/// Whether the tokens only name something, and compute nothing.
pub fn is_path(tokens: &TokenStream) -> bool {
    syntax::path_start(tokens).is_some()
}

pub fn nearest<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    known.into_iter().min_by_key(|known| strsim::levenshtein(known, name))
}
