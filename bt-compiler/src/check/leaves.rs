//! The nodes that hold Rust: `cond`, `act`, `task` and `subtree`.

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::ToTokens;

use super::{Checked, Checker};
use crate::kind::{Kind, Operand};
use crate::syntax::{self, Argument, Body, Keyword, expression_text, split_function, split_type};
use crate::tree::{Operands, Role, Source, Value};

impl Checker<'_> {
    pub(super) fn leaf(&mut self, keyword: Keyword, name: &Ident, body: Body) -> Option<Checked> {
        let Keyword::Node(kind) = keyword else {
            let message = "`from(..)` is a value, not a node: to test the context, use `cond(..)`";
            self.misplaced(name, message);
            return None;
        };
        let operands = match kind.facts().operand {
            Operand::Task => self.task(name, body)?,
            Operand::Subtree => {
                Operands { rust_type: Some(self.subtree(name, body)?), value: None }
            }
            operand @ (Operand::Condition | Operand::Action) => {
                let role = if operand == Operand::Action { Role::Action } else { Role::Condition };
                Operands { rust_type: None, value: Some(self.function(keyword, name, body, role)?) }
            }
            Operand::None
            | Operand::Duration
            | Operand::OptionalCount
            | Operand::Quorum
            | Operand::Matched
            | Operand::Control => return None,
        };
        Some(Checked::new(kind, operands, Vec::new()))
    }

    /// The function of `name(f)` or `name<{ f }>`.
    pub(super) fn function(
        &mut self,
        keyword: Keyword,
        name: &Ident,
        body: Body,
        role: Role,
    ) -> Option<Value> {
        let function = match body {
            Body::Call(group) if group.delimiter() == Delimiter::Parenthesis => {
                Some(self.only_function(keyword, group.stream()))
            }
            Body::Angled(arguments) => match arguments.as_slice() {
                [Argument::Tokens(braced)] => syntax::function(braced),
                _ => None,
            },
            Body::Broken => return None,
            Body::Call(_) | Body::Bare => None,
        };
        match function.filter(|function| !function.is_empty()) {
            Some(function) => self.function_value(function, role),
            None => self.malformed(keyword, name),
        }
    }

    fn function_value(&mut self, function: TokenStream, role: Role) -> Option<Value> {
        syntax::check_expression(&function).map_err(|error| self.diagnostics.push(error)).ok()?;
        let text = expression_text(&function);
        Some(self.new_value(role, Source::Function(function), text))
    }

    fn only_function(&mut self, keyword: Keyword, tokens: TokenStream) -> TokenStream {
        let (function, surplus) = split_function(tokens);
        if !surplus.is_empty() {
            let message = format!("`{keyword}` takes one function: to pass it more, use a closure");
            self.diagnostics.error(surplus, message);
        }
        function
    }

    fn task(&mut self, name: &Ident, body: Body) -> Option<Operands> {
        let keyword = Keyword::Node(Kind::Task);
        let (task, make) = match body {
            Body::Call(group) if group.delimiter() == Delimiter::Parenthesis => {
                let (task, rest) = split_type(group.stream());
                (task, (!rest.is_empty()).then(|| self.only_function(keyword, rest)))
            }
            Body::Angled(arguments) => match arguments.as_slice() {
                [task] => (task.to_token_stream(), None),
                [task, make] => match syntax::function(&make.to_token_stream()) {
                    Some(make) => (task.to_token_stream(), Some(make)),
                    None => return self.malformed(keyword, name),
                },
                _ => return self.malformed(keyword, name),
            },
            Body::Call(_) | Body::Bare | Body::Broken => return self.malformed(keyword, name),
        };
        let value = match make {
            Some(make) if make.is_empty() => return self.malformed(keyword, name),
            Some(make) => self.function_value(make, Role::Task)?,
            None => self.new_value(Role::Task, Source::Default, String::new()),
        };
        let advice = "`task` takes a type: write `task(Type)`, or `task(Type, |ctx| ..)` to make it yourself";
        Some(Operands { rust_type: Some(self.rust_type(task, name, advice)?), value: Some(value) })
    }

    fn subtree(&mut self, name: &Ident, body: Body) -> Option<TokenStream> {
        let (tree, rest) = match body {
            Body::Call(group) if group.delimiter() == Delimiter::Parenthesis => {
                split_type(group.stream())
            }
            Body::Call(_) | Body::Angled(_) | Body::Bare | Body::Broken => {
                return self.malformed(Keyword::Node(Kind::Subtree), name);
            }
        };
        let advice = "`subtree` takes the name of one tree: write `subtree(Name)`";
        if !rest.is_empty() {
            self.diagnostics.error(rest, advice);
            return None;
        }
        let text = syntax::type_text(&tree);
        let first_word = text.split('<').next().unwrap_or_default().trim_end_matches(':');
        if self.name.is_some_and(|own| own == first_word) {
            self.diagnostics
                .error(tree, "a tree cannot contain itself: use `repeat<..>` to go round again");
            return None;
        }
        self.rust_type(tree, name, advice)
    }

    /// A type goes into declarations, where a syntax error would take the whole tree with it.
    pub(super) fn rust_type(
        &mut self,
        tokens: TokenStream,
        name: &Ident,
        advice: &str,
    ) -> Option<TokenStream> {
        let is_type = syntax::is_type(&tokens);
        if !is_type {
            let at = if tokens.is_empty() { name.to_token_stream() } else { tokens.clone() };
            self.diagnostics.error(at, advice);
        }
        is_type.then_some(tokens)
    }

    pub(super) fn malformed<T>(&mut self, keyword: Keyword, name: &Ident) -> Option<T> {
        self.misplaced(name, format!("`{keyword}` is written `{}`", keyword.example()));
        None
    }
}
