//! What a tree gets from the user: numbers, the answers of leaves, new tasks and variables.

use std::time::Duration;

use bt_kinds::Filling;
use proc_macro2::extra::DelimSpan;
use proc_macro2::{Span, TokenStream};

use super::Use;

#[derive(Clone)]
pub struct Value {
    /// Unique within the tree.
    pub id: usize,
    pub role: Role,
    pub source: Source,
    /// Of its function; or, for a `Source::Default`, of the node's task or subtree.
    pub arguments: Vec<Argument>,
    /// Of its first token.
    pub span: Span,
    /// As written.
    pub text: String,
    pub arguments_text: String,
}

/// What a value is for, which decides its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Condition,
    Action,
    CleanUp,
    /// The index of the child whose pattern matches.
    Case,
    /// A new value of the node's type.
    Task,
    Control,
    /// Its type is inferred, and the runner keeps it.
    Future,
    /// It is only its arguments.
    Subtree,
    /// It fills the node's variable.
    Variable(Filling),
    /// Its type is inferred.
    Argument,
    Number(Unit),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Count,
    /// The `k` of a `parallel` with this many children.
    Quorum(usize),
    Weight,
    Score,
    Duration,
}

#[derive(Clone)]
pub enum Source {
    Integer(u32),
    Score(f32),
    Duration(Duration),
    /// Any other literal.
    Literal(TokenStream),
    Constant {
        inside: TokenStream,
        braces: DelimSpan,
    },
    /// The user's tokens, unparsed, so that a half-typed expression still gets completions.
    Function(TokenStream),
    /// A copy of it.
    Variable(Use),
    /// A duration that is drawn between these.
    Between(Box<[Value; 2]>),
    Default,
    /// It stands in for one with an error.
    Missing,
}

#[derive(Clone)]
pub enum Argument {
    Variable(Use),
    Value(Value),
}

impl Argument {
    pub fn variable(&self) -> Option<&Use> {
        if let Self::Variable(used) = self { Some(used) } else { None }
    }
}

impl Value {
    pub fn integer(&self) -> Option<u32> {
        if let Source::Integer(integer) = self.source { Some(integer) } else { None }
    }

    pub fn function(&self) -> Option<&TokenStream> {
        if let Source::Function(function) = &self.source { Some(function) } else { None }
    }

    /// Whether it is a literal, a constant or a default.
    pub fn is_fixed(&self) -> bool {
        self.function().is_none() && self.uses().is_empty()
    }

    pub fn bounds(&self) -> Option<&[Value; 2]> {
        if let Source::Between(bounds) = &self.source { Some(bounds) } else { None }
    }

    /// Each mention of a variable, those in the arguments of its arguments included.
    pub fn uses(&self) -> Vec<&Use> {
        let own = if let Source::Variable(copied) = &self.source { Some(copied) } else { None };
        let passed = self.arguments.iter().flat_map(|argument| match argument {
            Argument::Variable(used) => vec![used],
            Argument::Value(value) => value.uses(),
        });
        own.into_iter().chain(passed).collect()
    }
}
