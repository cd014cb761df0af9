//! A registry as it is written.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Token, Type, Visibility};

use crate::syntax::{name_text, split_function, split_type};

pub struct Registry {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub context: Type,
    pub lines: Vec<Line>,
    /// Every type that a line mentions, by the first of its spellings.
    pub types: Vec<TokenStream>,
}

/// The variants have the names of those of the runtime's `Role`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Cond,
    Act,
    Task,
    Custom,
    Subtree,
    From,
    ForEach,
    Const,
    Case,
}

/// Each holds the number of a type.
#[derive(Clone, Copy)]
pub enum Parameter {
    Value(usize),
    Shared(usize),
    Mutable(usize),
    Text,
}

pub struct Line {
    pub role: Role,
    /// A function, a type, a constant or a pattern.
    pub name: TokenStream,
    /// The function that makes a task or a control.
    pub maker: Option<TokenStream>,
    pub parameters: Vec<Parameter>,
    /// The type that it gives, matches or is.
    pub own_type: usize,
    /// For a function that returns an `Option`, the type in that.
    pub item_type: Option<usize>,
}

impl Parse for Registry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let header = |input: ParseStream<'_>| {
            input.parse::<Token![type]>()?;
            let name = input.parse()?;
            input.parse::<Token![:]>()?;
            let word: Ident = input.parse()?;
            if word != "Registry" {
                return Err(Error::new(word.span(), ""));
            }
            input.parse::<Token![<]>()?;
            let context = input.parse()?;
            input.parse::<Token![>]>()?;
            Ok((name, context))
        };
        let (name, context) = header(input).map_err(|error| {
            Error::new(
                error.span(),
                "a registry is written `type Name: Registry<Context> { cond(f); .. }`",
            )
        })?;
        let mut registry =
            Self { attributes, visibility, name, context, lines: Vec::new(), types: Vec::new() };
        let lines;
        syn::braced!(lines in input);
        while !lines.is_empty() {
            registry.add_line(&lines)?;
        }
        Ok(registry)
    }
}

impl Registry {
    fn add_line(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let (word, inside);
        word = Ident::parse_any(input)?;
        syn::parenthesized!(inside in input);
        let inside: TokenStream = inside.parse()?;
        let gives =
            input.parse::<Option<Token![->]>>()?.map(|_| input.parse::<Type>()).transpose()?;
        input.parse::<Token![;]>()?;
        let (role, example) = match word.to_string().as_str() {
            "cond" => (Some(Role::Cond), "cond(function, types..)"),
            "act" => (Some(Role::Act), "act(function, types..)"),
            "task" => (Some(Role::Task), "task(Type, types..)"),
            "custom" => (Some(Role::Custom), "custom(Type)"),
            "subtree" => (Some(Role::Subtree), "subtree(Name, types..)"),
            "from" => (Some(Role::From), "from(function, types..) -> Type"),
            "for_each" => (Some(Role::ForEach), "for_each(function, types..) -> Option<Type>"),
            "const" => (Some(Role::Const), "const(NAME) -> Type"),
            "case" => (Some(Role::Case), "case(PATTERN) -> Type"),
            "with" => (None, "with(Type)"),
            _ => {
                let message = "a line begins with `cond`, `act`, `task`, `custom`, `subtree`, `from`, \
                    `for_each`, `const`, `case` or `with`";
                return Err(Error::new(word.span(), message));
            }
        };
        let malformed = || Error::new(word.span(), format!("this line is written `{example};`"));
        if inside.is_empty() || gives.is_some() != example.contains("->") {
            return Err(malformed());
        }
        let Some(role) = role else {
            self.number(&syn::parse2::<Type>(inside)?);
            return Ok(());
        };
        let is_type = matches!(role, Role::Task | Role::Custom | Role::Subtree);
        let (name, mut rest) = match role {
            Role::Task | Role::Custom | Role::Subtree => split_type(inside),
            Role::Cond | Role::Act | Role::From | Role::ForEach => split_function(inside),
            Role::Const | Role::Case => (inside, TokenStream::new()),
        };
        let (mut maker, mut after) = (None, rest.clone().into_iter());
        if matches!(role, Role::Task | Role::Custom)
            && matches!(after.next(), Some(TokenTree::Ident(word)) if word == "fn")
        {
            let (function, types) = split_function(after.collect());
            (maker, rest) = (Some(function), types);
        }
        let types = Punctuated::<Type, Token![,]>::parse_terminated.parse2(rest)?;
        let parameters: Vec<_> = types.iter().map(|written| self.parameter(written)).collect();
        let own_type = match &gives {
            Some(gives) => self.number(gives),
            None if is_type => self.number(&name),
            None => 0,
        };
        let item_type = gives.as_ref().and_then(inside_option).map(|item| self.number(item));
        let is_value = |one: &Parameter| matches!(one, Parameter::Value(_) | Parameter::Text);
        if role == Role::Subtree && parameters.iter().any(is_value) {
            return Err(Error::new_spanned(
                types,
                "a subtree's parameters are `&Type` or `&mut Type`",
            ));
        }
        if (role == Role::ForEach && item_type.is_none())
            || (role == Role::Custom && maker.is_none() && !parameters.is_empty())
        {
            return Err(malformed());
        }
        self.lines.push(Line { role, name, maker, parameters, own_type, item_type });
        Ok(())
    }

    fn parameter(&mut self, written: &Type) -> Parameter {
        let Type::Reference(reference) = written else {
            return Parameter::Value(self.number(written));
        };
        if reference.mutability.is_some() {
            Parameter::Mutable(self.number(&reference.elem))
        } else if name_text(&reference.elem.to_token_stream()) == "str" {
            Parameter::Text
        } else {
            Parameter::Shared(self.number(&reference.elem))
        }
    }

    fn number(&mut self, written: &impl ToTokens) -> usize {
        let tokens = written.to_token_stream();
        let name = name_text(&tokens);
        self.types.iter().position(|known| name_text(known) == name).unwrap_or_else(|| {
            self.types.push(tokens);
            self.types.len() - 1
        })
    }
}

fn inside_option(written: &Type) -> Option<&syn::GenericArgument> {
    let Type::Path(path) = written else {
        return None;
    };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    if let syn::PathArguments::AngleBracketed(inside) = &last.arguments {
        inside.args.first()
    } else {
        None
    }
}
