//! Declaring variables, finding them by name, and the rules on how they are used.

use bt_kinds::{Children, Facts, Filling, Kind, Operand, Start};
use proc_macro2::Ident;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use super::{Checked, Checker};
use crate::diagnostics::Diagnostics;
use crate::syntax::{Argument, Declaration, Keyword, Parameter};
use crate::tree::{
    self, Node, NodeId, Operands, Owner, Role, Source, Tree, Use, Value, Variable, VariableId,
    VariableType,
};

const FUTURE: Keyword = Keyword::Node(Kind::Future);

impl Checker<'_> {
    pub(super) fn declare_parameters(&mut self, parameters: &[Parameter]) {
        for Parameter { name, rust_type, is_mutable } in parameters {
            if self.find_variable(name).is_some() {
                self.diagnostics.error(
                    name,
                    format!("the tree already has a parameter `{name}`: rename this one"),
                );
            }
            let owner = Owner::Parameter { is_mutable: *is_mutable };
            let id = self.declare(name.clone(), VariableType::Written(rust_type.clone()), owner);
            self.scope.push(id);
        }
    }

    fn declare(&mut self, name: Ident, rust_type: VariableType, owner: Owner) -> VariableId {
        self.variables.push(Variable { name, rust_type, owner, lent: None });
        self.variables.len() - 1
    }

    /// Takes `name: T`, and what fills the variable, off the front.
    pub(super) fn declaration(
        &mut self,
        kind: Kind,
        filling: Filling,
        keyword: &Ident,
        arguments: &mut Vec<Argument>,
    ) -> Option<Operands> {
        let first = arguments.first().map(ToTokens::to_token_stream);
        let Some(Declaration { name, rust_type }) = first.and_then(Declaration::of) else {
            self.has_lost_variables = true;
            return self.malformed(Keyword::Node(kind), keyword);
        };
        arguments.remove(0);
        let Some(rust_type) =
            self.rust_type(rust_type, &name, "a variable is declared with its type: `name: Type`")
        else {
            self.has_lost_variables = true;
            return None;
        };
        let role = Role::Variable(filling);
        let has_value = arguments.first().is_some_and(super::composites::is_value);
        // With nothing after it, a `future` is the child.
        let is_awaited = matches!(&arguments[..], [Argument::Term(first), _, ..]
                if first.lookup.keyword() == Some(FUTURE) && first.label.is_none());
        let value = match ((has_value || is_awaited).then(|| arguments.remove(0)), filling) {
            (Some(future), _) if is_awaited && !matches!(kind, Kind::With | Kind::WithSome) => {
                let message = format!(
                    "`{kind}` cannot await its value: read it with `from(function)`, or use `with_some`"
                );
                self.diagnostics.error(future, message);
                None
            }
            (Some(Argument::Term(future)), _) if is_awaited => {
                self.keyword(&future);
                self.function(FUTURE, &future.name, future.body, Role::Future)
            }
            (None, Filling::Value) => Some(self.new_value(role, Source::Default, String::new())),
            (Some(value), Filling::Value) => self.parsed_value(value, role),
            (Some(Argument::Term(from)), _) if from.lookup.keyword() == Some(Keyword::From) => {
                self.read_from(from, role)
            }
            _ => self.malformed(Keyword::Node(kind), keyword),
        };
        // The variable is declared all the same, so that its uses are checked.
        let value = value.unwrap_or_else(|| self.new_value(role, Source::Missing, String::new()));
        let variable =
            self.declare(name, VariableType::Written(rust_type), Owner::Node(self.nodes.len()));
        Some(Operands { variable: Some(variable), value: Some(value), rust_type: None })
    }

    /// Gives each value among a subtree's arguments a `with` of its own, outermost first.
    pub(super) fn hold_values(&mut self, subtree: &mut Checked) -> Vec<Checked> {
        let (Operand::Subtree, Some(tree), Some(passed)) = (
            subtree.kind.facts().operand,
            &subtree.operands.rust_type,
            &mut subtree.operands.value,
        ) else {
            return Vec::new();
        };
        let mut holders = Vec::new();
        for (index, argument) in passed.arguments.iter_mut().enumerate() {
            let tree::Argument::Value(value) = argument else {
                continue;
            };
            let name = format_ident!("__argument{index}", span = value.span);
            let rust_type = VariableType::OfParameter { tree: tree.clone(), index };
            let variable = self.declare(
                name.clone(),
                rust_type,
                Owner::Node(self.nodes.len() + holders.len()),
            );
            // The subtree may take it as `&mut`.
            let held = tree::Argument::Variable(Use { variable, name, is_mutable: true });
            if let tree::Argument::Value(value) = std::mem::replace(argument, held) {
                let value = Some(Value { role: Role::Variable(Filling::Value), ..value });
                let operands = Operands { variable: Some(variable), value, rust_type: None };
                holders.push(Checked::new(Kind::With, operands, Vec::new()));
            }
        }
        holders
    }

    pub(super) fn find_variable(&self, name: &Ident) -> Option<VariableId> {
        self.scope.iter().copied().rfind(|&id| self.variables[id].name.unraw() == name.unraw())
    }

    pub(super) fn use_variable(&mut self, name: &Ident, is_mutable: bool) -> Option<Use> {
        let Some(variable) = self.find_variable(name) else {
            self.report_unknown(name, "");
            return None;
        };
        if is_mutable && self.variables[variable].owner == (Owner::Parameter { is_mutable: false })
        {
            let message = format!(
                "the parameter `{name}` is a `&`, so it cannot be changed: declare it as `{name} = &mut ..`"
            );
            self.diagnostics.error(name, message);
            return None;
        }
        let is_latest =
            |id| self.nodes.get(id).is_some_and(|it: &Node| it.kind == Kind::WithLatest);
        if is_mutable && matches!(self.variables[variable].owner, Owner::Node(id) if is_latest(id))
        {
            let message = format!(
                "`with_latest` compares `{name}` with each new value, so it cannot be changed: \
                 write `&{name}`, or change a copy in a `with`"
            );
            self.diagnostics.error(name, message);
            return None;
        }
        Some(Use { variable, name: name.clone(), is_mutable })
    }

    /// `otherwise` ends the message, with what else the user may have meant.
    pub(super) fn report_unknown(&mut self, name: &Ident, otherwise: &str) {
        let in_scope: Vec<_> = self.scope.iter().map(|&id| &self.variables[id].name).collect();
        let distance =
            |known: &&&Ident| strsim::damerau_levenshtein(&known.to_string(), &name.to_string());
        let advice = match in_scope.iter().rev().min_by_key(distance) {
            Some(nearest) => format!("the nearest name in scope is `{nearest}`"),
            None => {
                format!("declare it in a node around this one, such as `with<{name}: Type, ..>`")
            }
        };
        // The name may be half typed, and an editor completes only what reaches the expansion.
        self.diagnostics.for_editors(&quote!(#(let #in_scope = ();)* let _ = &#name;));
        if !self.has_lost_variables && !self.diagnostics.is_unbalanced {
            self.diagnostics.error(name, format!("unknown variable `{name}`: {advice}{otherwise}"));
        }
    }
}

/// A clean-up gets the variables as they were when its node started, so they must not change.
pub(super) fn check_clean_ups(tree: &Tree, diagnostics: &mut Diagnostics) {
    for (id, node) in
        tree.nodes.iter().enumerate().filter(|(_, node)| node.operand() == Operand::CleanUp)
    {
        let changed = tree.borrows(id + 1..node.end);
        for Use { variable, name, .. } in node.uses() {
            if changed.iter().any(|borrow| borrow.variable == *variable && borrow.is_mutable) {
                let message = format!(
                    "the clean-up gets `{name}` as it was when the `{}` started, but the child changes it: \
                     fill it first, and then enter the `{0}`",
                    node.kind
                );
                diagnostics.error(name, message);
            }
        }
    }
}

pub(super) fn warn_of_unused(tree: &Tree, diagnostics: &mut Diagnostics) {
    let mut is_used = vec![false; tree.variables.len()];
    for used in tree.nodes.iter().flat_map(Node::uses) {
        is_used[used.variable] = true;
    }
    for (Variable { name, .. }, is_used) in tree.variables.iter().zip(is_used) {
        let text = name.unraw().to_string();
        if !is_used && !text.starts_with('_') {
            let message = format!(
                "the variable `{name}` is never used: pass it to a leaf, or name it `_{text}`"
            );
            diagnostics.warn(name.span(), "UNUSED_VARIABLE", &message);
        }
    }
}

/// A node that runs only so often outlives the variables that its child fills.
pub(super) fn warn_of_unfilled(tree: &Tree, diagnostics: &mut Diagnostics) {
    // It may refuse to tick its child, and neither a timer nor a value decides that.
    let is_limited = |facts: Facts| {
        (facts.children, facts.start) == (Children::One, Start::Guarded)
            && matches!(facts.operand, Operand::None | Operand::Count)
    };
    for (id, node) in tree.nodes.iter().enumerate().filter(|(_, it)| is_limited(it.kind.facts())) {
        let is_outlived = |variable: VariableId| {
            let declared =
                if let Owner::Node(owner) = tree.variables[variable].owner { owner } else { 0 };
            // Under `fresh` it is reset before the variable ends, or with it.
            let is_reset = |above: NodeId| tree[above].kind == Kind::Fresh && above + 1 >= declared;
            !tree.ancestors(id).any(is_reset)
        };
        let filled = tree.borrows(id + 1..node.end);
        if let Some(borrow) =
            filled.iter().find(|borrow| borrow.is_mutable && is_outlived(borrow.variable))
        {
            let (kind, name) = (node.kind, &tree.variables[borrow.variable].name);
            let message = format!(
                "this `{kind}` outlasts `{name}`, which its child fills, so a later run finds `{name}` unfilled: \
                 put a `fresh<..>` around the node that declares it, or declare `{name}` inside the `{kind}`"
            );
            diagnostics.warn(node.span, "UNFILLED_VARIABLE", &message);
        }
    }
}
