//! What stands around a tree: the inline form's `for Context:`, and the named form's `type ..`.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, Type, WhereClause, parse_quote};

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::own_type::replace_self;
use super::passed::Declaration;
use super::rust::{check_bracket_depth, parse_rust};
use super::term::{self, Argument};
use super::text::type_text;
use crate::diagnostics::Diagnostics;

const NAMED_EXAMPLE: &str = "`type Name: Tree<Context> = node;`";

pub enum Input {
    Inline(Box<Inline>),
    Named {
        trees: Vec<Named>,
        /// The errors in tokens that belong to no tree.
        stray: Diagnostics,
    },
}

pub struct Inline {
    pub attributes: TokenStream,
    pub context: Option<TokenStream>,
    pub root: Option<Argument>,
    pub diagnostics: Diagnostics,
}

pub struct Named {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    pub name: Ident,
    pub generics: Generics,
    pub context: Type,
    pub parameters: Vec<Parameter>,
    pub root: Option<Argument>,
    pub diagnostics: Diagnostics,
}

pub struct Parameter {
    pub name: Ident,
    /// What the reference is to.
    pub rust_type: TokenStream,
    pub is_mutable: bool,
}

/// # Errors
///
/// Only where not even the form can be told. Other errors are in the form's diagnostics.
pub fn parse(tokens: TokenStream) -> syn::Result<Input> {
    check_bracket_depth(tokens.clone())?;
    let mut cursor = Cursor::new(tokens);
    if cursor.is_empty() {
        let message = "expected a tree, such as `selector<cond(is_done), act(work)>`";
        return Err(syn::Error::new(cursor.span(), message));
    }
    if !is_named(&cursor) {
        return Ok(Input::Inline(Box::new(inline(&mut cursor))));
    }
    let (mut trees, mut stray) = (Vec::new(), Diagnostics::default());
    while !cursor.is_empty() {
        match named(&mut cursor) {
            Ok(tree) => trees.push(tree),
            Err(error) => {
                stray.push(error);
                skip_to_semicolon(&mut cursor);
            }
        }
        while cursor.eat_punct(';') {}
    }
    Ok(Input::Named { trees, stray })
}

fn is_named(cursor: &Cursor) -> bool {
    let mut ahead = 0;
    while cursor.is_punct(ahead, '#') {
        ahead += 2;
    }
    let is_label = cursor.is_punct(ahead + 1, ':');
    let is_item = ["pub", "type", "struct"].iter().any(|word| cursor.is_word(ahead, word));
    if is_label { cursor.is_word(ahead + 2, "Tree") } else { is_item }
}

fn inline(cursor: &mut Cursor) -> Inline {
    let mut diagnostics = Diagnostics::default();
    let attributes = attributes(cursor);
    let attributes = quote!(#(#[#attributes])*);
    let mut context = None;
    if cursor.eat_word("for") {
        let is_colon = |cursor: &Cursor| cursor.is_punct(0, ':') && !cursor.is_path_separator(0);
        let keyword = cursor.previous_span();
        let tokens = cursor.take_balanced(is_colon);
        if tokens.is_empty() || !cursor.eat_punct(':') {
            diagnostics.error_at(keyword, "the context is stated as `for Context: node`");
            return Inline { attributes, context, root: None, diagnostics };
        }
        context = parse_rust::<Type>(tokens.clone(), &mut diagnostics).map(|_| tokens);
    }
    let root = term::parse(cursor, &mut diagnostics);
    if cursor.peek(1).is_none() {
        _ = cursor.eat_punct(',') || cursor.eat_punct(';');
    }
    if root.is_some() && !cursor.is_empty() {
        report_surplus(cursor, &mut diagnostics);
    }
    Inline { attributes, context, root, diagnostics }
}

fn named(cursor: &mut Cursor) -> syn::Result<Named> {
    let mut diagnostics = Diagnostics::default();
    let mut sorted = Attributes::default();
    for attribute in attributes(cursor) {
        sorted.add(&attribute, &[]);
    }
    let mut visibility = TokenStream::new();
    if cursor.is_word(0, "pub") {
        visibility.extend(cursor.next());
        visibility.extend(cursor.group(Delimiter::Parenthesis).map(TokenTree::from));
    }
    let malformed = |cursor: &Cursor| {
        syn::Error::new(cursor.span(), format!("a named tree is written {NAMED_EXAMPLE}"))
    };
    if !cursor.eat_word("type") {
        diagnostics.push(malformed(cursor));
        if !cursor.eat_word("struct") && !cursor.is_punct(1, ':') {
            return Err(malformed(cursor));
        }
    }
    let error = malformed(cursor);
    let name: Ident = syn::parse2(cursor.take(1)).map_err(|_| error)?;
    let mut generics = Generics::default();
    if cursor.is_punct(0, '<') {
        generics = parse_rust(cursor.take_angled(), &mut diagnostics).unwrap_or_default();
    }
    let mut parameters = Vec::new();
    let context = context(&name, cursor, &mut parameters, &mut diagnostics);
    where_clause(cursor, &mut generics, &mut diagnostics);
    let mut root = None;
    if context.is_some() {
        if !cursor.eat_punct('=') {
            diagnostics.error_at(cursor.span(), format!("expected `=`, as in {NAMED_EXAMPLE}"));
        }
        cursor.rewrite_item(|tokens| replace_self(tokens, &name, &generics));
        root = term::parse(cursor, &mut diagnostics);
        where_clause(cursor, &mut generics, &mut diagnostics);
    }
    if root.is_none() {
        skip_to_semicolon(cursor);
    } else if is_named(cursor) {
        if !diagnostics.is_unbalanced {
            diagnostics.error_at(cursor.previous_span(), "a `;` is missing after this tree");
        }
    } else if !cursor.is_empty() && !cursor.is_punct(0, ';') {
        report_surplus(cursor, &mut diagnostics);
    }
    // A tree whose context is unknown takes any, so that its uses compile.
    let context = context.unwrap_or_else(|| parse_quote!(impl ::core::marker::Sized));
    Ok(Named {
        attributes: sorted,
        visibility,
        name,
        generics,
        context,
        parameters,
        root,
        diagnostics,
    })
}

/// The insides of `#[..]`.
pub fn attributes(cursor: &mut Cursor) -> Vec<TokenStream> {
    let mut attributes = Vec::new();
    while let (true, Some(TokenTree::Group(inside))) = (cursor.is_punct(0, '#'), cursor.peek(1)) {
        attributes.push(inside.stream());
        cursor.take(2);
    }
    attributes
}

/// Parses `: Tree<Context, parameters..>`, with any path before `Tree`.
fn context(
    name: &Ident,
    cursor: &mut Cursor,
    parameters: &mut Vec<Parameter>,
    diagnostics: &mut Diagnostics,
) -> Option<Type> {
    if cursor.eat_punct(':') {
        cursor.take_until(|cursor| {
            cursor.is_word(0, "Tree") || !(cursor.is_ident(0) || cursor.is_punct(0, ':'))
        });
        if cursor.eat_word("Tree") && cursor.eat_punct('<') {
            let context = cursor.take_argument();
            while cursor.eat_punct(',') && !cursor.is_punct(0, '>') {
                parameters.extend(parameter(cursor, diagnostics));
            }
            if !context.is_empty() && cursor.eat_punct('>') {
                return parse_rust(context, diagnostics);
            }
        }
    }
    diagnostics.error(name, format!("state the tree's context: `type {name}: Tree<Context> = ..`"));
    None
}

fn parameter(cursor: &mut Cursor, diagnostics: &mut Diagnostics) -> Option<Parameter> {
    let span = cursor.span();
    let Some(Declaration { name, rust_type }) = Declaration::of(cursor.take_argument()) else {
        diagnostics.error_at(span, "a parameter is written `name = &Type` or `name = &mut Type`");
        return None;
    };
    let written =
        parse_rust::<Type>(rust_type.clone(), diagnostics).unwrap_or_else(|| parse_quote!(&mut ()));
    if let Type::Reference(reference) = written {
        let (rust_type, is_mutable) =
            (reference.elem.into_token_stream(), reference.mutability.is_some());
        return Some(Parameter { name, rust_type, is_mutable });
    }
    let message =
        format!("a parameter is a reference: write `{name} = &{}`", type_text(&rust_type));
    diagnostics.error(&rust_type, message);
    Some(Parameter { name, rust_type, is_mutable: true })
}

fn where_clause(cursor: &mut Cursor, generics: &mut Generics, diagnostics: &mut Diagnostics) {
    if cursor.is_word(0, "where") {
        let tokens = cursor.take_balanced(|cursor| cursor.is_punct(0, '='));
        if let Some(clause) = parse_rust::<WhereClause>(tokens, diagnostics) {
            generics.make_where_clause().predicates.extend(clause.predicates);
        }
    }
}

fn report_surplus(cursor: &mut Cursor, diagnostics: &mut Diagnostics) {
    let message = if cursor.is_punct(0, '>') {
        "this `>` closes nothing: remove it, or an earlier one"
    } else {
        "the tree has ended before this: remove an early `>`, or put the nodes in a `sequence<..>`"
    };
    diagnostics.error_at(cursor.span(), message);
    diagnostics.is_unbalanced = true;
    skip_to_semicolon(cursor);
}

fn skip_to_semicolon(cursor: &mut Cursor) {
    cursor.take_until(|cursor| cursor.is_punct(0, ';'));
}
