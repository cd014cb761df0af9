//! What follows a function or a type: variables, and values of any type.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Lit;

use super::Checker;
use super::values::duration_literal;
use crate::syntax::{
    self, Argument, Body, Keyword, Lookup, Passed, Term, expression_text, first_span,
};
use crate::tree::{self, Role, Source, Use, Value};

/// Which variables a call may take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// This word of the language only reads.
    Read(Keyword),
    Write,
}

impl Checker<'_> {
    pub(super) fn arguments(
        &mut self,
        items: Vec<TokenStream>,
        access: Access,
    ) -> Option<Vec<tree::Argument>> {
        let checked: Vec<_> = items.into_iter().map(|item| self.argument(item, access)).collect();
        let arguments = checked.into_iter().collect::<Option<Vec<_>>>()?;
        let uses: Vec<_> = arguments.iter().filter_map(tree::Argument::variable).collect();
        let repeated = uses.iter().enumerate().find(|&(index, later)| {
            let clashes = |earlier: &&Use| {
                earlier.variable == later.variable && (earlier.is_mutable || later.is_mutable)
            };
            uses[..index].iter().any(clashes)
        });
        if let Some((_, Use { name, .. })) = repeated {
            let message =
                format!("`{name}` is passed twice, and once as `&mut`: pass it only once");
            self.diagnostics.error(name, message);
            return None;
        }
        Some(arguments)
    }

    fn argument(&mut self, item: TokenStream, access: Access) -> Option<tree::Argument> {
        let Some(Passed::Variable { name, is_mutable }) = Passed::of(&item) else {
            return self.any_value(item, Role::Argument).map(tree::Argument::Value);
        };
        if let (true, Access::Read(keyword)) = (is_mutable, access) {
            self.use_variable(&name, false);
            let message = format!(
                "`{keyword}` cannot change a variable: write `&{name}`, or change it in an `act`"
            );
            self.diagnostics.error(item, message);
            return None;
        }
        self.use_variable(&name, is_mutable).map(tree::Argument::Variable)
    }

    /// A value of any type, for an argument or a variable.
    pub(super) fn any_value(&mut self, tokens: TokenStream, role: Role) -> Option<Value> {
        let source = match Passed::of(&tokens) {
            Some(Passed::From) => {
                let term = syntax::parse_term(tokens, self.diagnostics)?;
                return self.read_from(term, role);
            }
            Some(Passed::Variable { name, is_mutable }) => {
                return self.copy_of(&tokens, &name, is_mutable, role);
            }
            Some(Passed::Constant(braces) | Passed::Braces(braces)) => {
                Source::Constant { inside: braces.stream(), braces: braces.delim_span() }
            }
            Some(Passed::Literal) => match duration_literal(&tokens) {
                Some(duration) => Source::Duration(
                    duration.map_err(|message| self.diagnostics.error(&tokens, message)).ok()?,
                ),
                None => Source::Literal(tokens.clone()),
            },
            None => {
                let message = self.advice_on(&tokens);
                self.diagnostics.error(tokens, message);
                return None;
            }
        };
        Some(Value {
            span: first_span(&tokens),
            ..self.new_value(role, source, expression_text(&tokens))
        })
    }

    /// The same for one that was parsed where a node could have stood.
    pub(super) fn parsed_value(&mut self, argument: Argument, role: Role) -> Option<Value> {
        let tokens = match argument {
            Argument::Term(term @ Term { lookup: Lookup::Exact(Keyword::From), .. }) => {
                return self.read_from(term, role);
            }
            Argument::Term(Term { name, body: Body::Call(group), .. }) => {
                quote::quote!(#name #group)
            }
            other @ (Argument::Term(_) | Argument::Tokens(_)) => other.into_token_stream(),
        };
        self.any_value(tokens, role)
    }

    /// `&name` as a value.
    pub(super) fn copy_of(
        &mut self,
        tokens: &TokenStream,
        name: &Ident,
        is_mutable: bool,
        role: Role,
    ) -> Option<Value> {
        let copied = self.use_variable(name, false)?;
        if is_mutable {
            self.diagnostics.error(tokens, format!("a value is only read: write `&{name}`"));
            return None;
        }
        Some(self.new_value(role, Source::Variable(copied), expression_text(tokens)))
    }

    fn advice_on(&mut self, tokens: &TokenStream) -> String {
        let all: Vec<_> = tokens.clone().into_iter().collect();
        let variable = all.iter().find_map(|token| match token {
            TokenTree::Ident(name) => self.find_variable(name).map(|_| name),
            TokenTree::Group(_) | TokenTree::Punct(_) | TokenTree::Literal(_) => None,
        });
        if let (Some(name), 2..) = (variable, all.len()) {
            return format!(
                "a variable is passed whole: write `&{name}`, or compute a value with `from(|ctx, {name}| .., &{name})`"
            );
        }
        match &all[..] {
            [TokenTree::Ident(name)] if self.find_variable(name).is_some() => {
                self.use_variable(name, false);
                format!(
                    "a variable is passed by reference: write `&{name}`, or `&mut {name}` to change it"
                )
            }
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => {
                "these braces are empty: put a constant in them".to_owned()
            }
            _ => format!(
                "expected `&name`, `&mut name`, a literal, `from(function)`, or a constant in braces such as `{{ {} }}`",
                if syn::parse2::<Lit>(tokens.clone()).is_err() && all.len() < 8 {
                    expression_text(tokens)
                } else {
                    "LIMIT".to_owned()
                }
            ),
        }
    }
}
