//! The nodes that hold Rust: `cond`, `act`, `task` and `subtree`, and the type of `custom`.

use bt_kinds::{Kind, Operand};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use super::arguments::Access;
use super::{Checked, Checker};
use crate::syntax::{
    self, Body, Keyword, Passed, Term, expression_text, restore_turbofish, split_arguments,
    split_function, split_type,
};
use crate::tree::{Argument, Operands, Role, Source, Value};

/// What stands in a node's brackets, from which a type, a function and arguments are taken in turn.
enum Items {
    Parenthesized(TokenStream),
    /// There a function is in braces, or is a path that arguments follow.
    Angled(Vec<TokenStream>),
}

impl Items {
    fn of(body: Body) -> Option<Self> {
        match body {
            Body::Call(group) if group.delimiter() == Delimiter::Parenthesis => {
                Some(Self::Parenthesized(group.stream()))
            }
            Body::Angled(items) => {
                Some(Self::Angled(items.into_iter().map(ToTokens::into_token_stream).collect()))
            }
            Body::Call(_) | Body::Bare | Body::Broken => None,
        }
    }

    fn take_type(&mut self) -> TokenStream {
        match self {
            Self::Parenthesized(tokens) => {
                let first;
                (first, *tokens) = split_type(tokens.clone());
                first
            }
            Self::Angled(items) => items.drain(..items.len().min(1)).collect(),
        }
    }

    fn take_function(&mut self) -> Option<TokenStream> {
        let function = match self {
            Self::Parenthesized(tokens) => {
                let first;
                (first, *tokens) = split_function(tokens.clone());
                first
            }
            Self::Angled(items) => {
                let first = items.drain(..items.len().min(1)).collect();
                syntax::function(&first)
                    .or_else(|| (!items.is_empty()).then(|| restore_turbofish(first)))?
            }
        };
        (!function.is_empty()).then_some(function)
    }

    fn arguments(&self) -> Vec<TokenStream> {
        match self {
            Self::Parenthesized(tokens) => split_arguments(tokens.clone()),
            Self::Angled(items) => items.clone(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn leaf(&mut self, keyword: Keyword, name: &Ident, body: Body) -> Option<Checked> {
        let Keyword::Node(kind) = keyword else {
            let message = "`from(..)` is a value, not a node: to test the context, use `cond(..)`";
            self.misplaced(name, message);
            return None;
        };
        let operands = match kind.facts().operand {
            Operand::Task => self.task(name, body)?,
            Operand::Subtree => self.subtree(name, body)?,
            operand @ (Operand::Condition | Operand::Action) => {
                let role = if operand == Operand::Action { Role::Action } else { Role::Condition };
                Operands {
                    value: Some(self.function(keyword, name, body, role)?),
                    ..Operands::default()
                }
            }
            Operand::Future => Operands {
                value: Some(self.function(keyword, name, body, Role::Future)?),
                ..Operands::default()
            },
            Operand::None
            | Operand::Duration
            | Operand::Count
            | Operand::OptionalCount
            | Operand::Quorum
            | Operand::Matched
            | Operand::Control
            | Operand::Variable(_)
            | Operand::CleanUp => return None,
        };
        Some(Checked::new(kind, operands, Vec::new()))
    }

    /// The function and arguments of `name(f, args..)` or `name<{ f }, args..>`.
    pub(super) fn function(
        &mut self,
        keyword: Keyword,
        name: &Ident,
        body: Body,
        role: Role,
    ) -> Option<Value> {
        if matches!(body, Body::Broken) {
            return None;
        }
        let Some(items) = Items::of(body) else {
            return self.malformed(keyword, name);
        };
        let access = if matches!(role, Role::Action | Role::CleanUp) {
            Access::Write
        } else {
            Access::Read(keyword)
        };
        self.call(keyword, name, items, role, access)
    }

    fn call(
        &mut self,
        keyword: Keyword,
        name: &Ident,
        mut items: Items,
        role: Role,
        access: Access,
    ) -> Option<Value> {
        let Some(function) = items.take_function() else {
            return self.malformed(keyword, name);
        };
        syntax::check_expression(&function).map_err(|error| self.diagnostics.push(error)).ok()?;
        let text = expression_text(&function);
        let value = self.new_value(role, Source::Function(function), text);
        self.with_arguments(value, items.arguments(), access)
    }

    fn with_arguments(
        &mut self,
        value: Value,
        items: Vec<TokenStream>,
        access: Access,
    ) -> Option<Value> {
        let arguments_text = items.iter().map(expression_text).collect::<Vec<_>>().join(", ");
        Some(Value { arguments: self.arguments(items, access)?, arguments_text, ..value })
    }

    /// The value of a type that `Default` makes.
    fn default_with(&mut self, role: Role, arguments: Vec<TokenStream>) -> Option<Value> {
        let mut value = self.new_value(role, Source::Default, String::new());
        value.span = arguments.first().map_or(value.span, syntax::first_span);
        self.with_arguments(value, arguments, Access::Write)
    }

    fn task(&mut self, name: &Ident, body: Body) -> Option<Operands> {
        let keyword = Keyword::Node(Kind::Task);
        let Some(mut items) = Items::of(body) else {
            return self.malformed(keyword, name);
        };
        let (task, arguments) = (items.take_type(), items.arguments());
        let has_function = match arguments.first().map(Passed::of) {
            Some(None | Some(Passed::Braces(_))) => true,
            Some(Some(Passed::Variable { name, is_mutable: false })) if self.scope.is_empty() => {
                let otherwise = format!(
                    ". If it is the function that makes the task, write `{name}`, or `{{ &{name} }}` to borrow it"
                );
                self.report_unknown(&name, &otherwise);
                return None;
            }
            Some(Some(_)) | None => false,
        };
        let value = if has_function {
            self.call(keyword, name, items, Role::Task, Access::Write)
        } else {
            self.default_with(Role::Task, arguments)
        };
        let advice = "`task` takes a type: write `task(Type)`, or `task(Type, |ctx| ..)` to make it yourself";
        Some(Operands {
            value: Some(value?),
            rust_type: Some(self.rust_type(task, name, advice)?),
            variable: None,
        })
    }

    fn subtree(&mut self, name: &Ident, body: Body) -> Option<Operands> {
        let is_whole = |items: &Items| !matches!(items, Items::Angled(items) if items.len() < 2);
        let Some(mut items) = Items::of(body).filter(is_whole) else {
            return self.malformed(Keyword::Node(Kind::Subtree), name);
        };
        let (tree, arguments) = (items.take_type(), items.arguments());
        let text = syntax::type_text(&tree);
        let first_word = text.split('<').next().unwrap_or_default().trim_end_matches(':');
        if self.name.is_some_and(|own| own == first_word) {
            self.diagnostics
                .error(tree, "a tree cannot contain itself: use `repeat<..>` to go round again");
            return None;
        }
        let value = if arguments.is_empty() {
            None
        } else {
            Some(self.default_with(Role::Subtree, arguments)?)
        };
        let advice = "`subtree` takes the name of one tree: write `subtree(Name)`";
        Some(Operands {
            rust_type: Some(self.rust_type(tree, name, advice)?),
            value,
            variable: None,
        })
    }

    /// The `Type` or the `control(Type, f, args..)` of a `custom`.
    pub(super) fn control(&mut self, tokens: TokenStream, name: &Ident) -> Option<Operands> {
        let advice = "`custom` begins with a type that implements `Control`, or with `control(Type, function)`";
        let all: Vec<_> = tokens.clone().into_iter().collect();
        let items = match &all[..] {
            [TokenTree::Ident(word), TokenTree::Group(group)] if word == "control" => {
                Items::of(Body::Call(group.clone()))
            }
            [TokenTree::Ident(word), _, inside @ .., _]
                if word == "control" && all[1].to_string() == "<" =>
            {
                Some(Items::Angled(split_arguments(inside.iter().cloned().collect())))
            }
            _ => None,
        };
        let (control, value) = match items {
            Some(mut items) => {
                let (control, keyword) = (items.take_type(), Keyword::Node(Kind::Custom));
                if items.arguments().is_empty() {
                    self.diagnostics.error(tokens, advice);
                    return None;
                }
                (control, self.call(keyword, name, items, Role::Control, Access::Write)?)
            }
            None => (tokens, self.default_with(Role::Control, Vec::new())?),
        };
        if let Some(used) = value.uses().first() {
            let message = "a control lasts until `reset`, longer than any variable: make it from the context alone";
            self.diagnostics.error(&used.name, message);
            return None;
        }
        Some(Operands {
            rust_type: Some(self.rust_type(control, name, advice)?),
            value: Some(value),
            variable: None,
        })
    }

    /// The `act(f, args..)` of a `finally`.
    pub(super) fn clean_up(&mut self, keyword: Keyword, act: Term) -> Option<Value> {
        if let Some(label) = act.label {
            self.diagnostics
                .error(label, format!("the clean-up is no node of its own: label the `{keyword}`"));
        }
        let value = self.function(Keyword::Node(Kind::Act), &act.name, act.body, Role::CleanUp)?;
        let wrong = value.arguments.iter().find_map(|argument| match argument {
            Argument::Variable(used) => used.is_mutable.then(|| used.name.span()),
            Argument::Value(value) => value.function().map(|_| value.span),
        });
        if let Some(span) = wrong {
            let message = "a clean-up also runs when the tree is halted, so it takes only literals, constants and \
                `&name`, which is cloned when the node starts";
            self.diagnostics.error_at(span, message);
            return None;
        }
        Some(value)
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
