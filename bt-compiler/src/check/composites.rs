//! The nodes that take arguments in angle brackets, and how many of which they take.

use bt_kinds::{self as kind, Children, Kind, Operand};
use proc_macro2::Ident;
use quote::ToTokens;

use super::unfinished::{begins_an_arm, one_node};
use super::{Checked, Checker, Child};
use crate::syntax::{Argument, Body, Keyword, Lookup, Term, restore_turbofish};
use crate::tree::{Arm, Operands, Role, Unit, Value};

/// An error has been reported; these are the arguments that may hold more.
type Rejected = Vec<Argument>;

impl Checker<'_> {
    pub(super) fn composite(
        &mut self,
        keyword: Keyword,
        name: &Ident,
        mut arguments: Vec<Argument>,
    ) -> Result<Checked, Rejected> {
        let kind = match keyword {
            Keyword::Node(kind) => kind,
            Keyword::Arm(arm) => {
                let parent = parent_of(arm).map(Kind::example).unwrap_or_default();
                self.misplaced(name, format!("`{keyword}` belongs directly in `{parent}`"));
                return Err(arguments);
            }
            Keyword::From | Keyword::Between => {
                let message = format!(
                    "`{keyword}` is a value, not a node: write `wait<{}>`",
                    keyword.example()
                );
                self.misplaced(name, message);
                return Err(arguments);
            }
        };
        let Some(operands) = self.operands(kind, name, &mut arguments) else {
            return Err(arguments);
        };
        let children = kind.facts().children;
        if !self.check_child_count(keyword, name, children.count(), &arguments) {
            return Ok(self.miscounted(kind, operands, arguments));
        }
        if let Some(surplus) = arguments.get(kind.facts().most_children) {
            let most = kind.facts().most_children;
            self.misplaced(
                surplus,
                format!("`{kind}` takes at most {most} children: group some of them"),
            );
            return Err(arguments);
        }
        match children {
            Children::Arms(arm) => Ok(self.arms(kind, operands, arm, arguments)),
            Children::Branches if !is_keyword(&arguments[0], Keyword::Node(Kind::Cond)) => {
                if !matches!(arguments[0], Argument::Term(Term { lookup: Lookup::Likely(_), .. })) {
                    let message = format!("`{kind}` begins with its condition: `cond(function)`");
                    self.misplaced(&arguments[0], message);
                }
                Err(arguments)
            }
            Children::None | Children::One | Children::Many | Children::Branches => {
                Ok(Checked::new(kind, operands, arguments))
            }
        }
    }

    /// Takes the arguments that are not children off the front.
    fn operands(
        &mut self,
        kind: Kind,
        name: &Ident,
        arguments: &mut Vec<Argument>,
    ) -> Option<Operands> {
        let keyword = Keyword::Node(kind);
        let value = match kind.facts().operand {
            Operand::None => None,
            Operand::Duration => Some(self.duration(keyword, name, arguments)?),
            Operand::Count => {
                let Some(count) = take_if(arguments, is_value) else {
                    return self.malformed(keyword, name);
                };
                if count.to_token_stream().to_string() == "0" {
                    let message = "a count of 0 would never tick the child: write 1 or more";
                    self.diagnostics.error(count, message);
                    return None;
                }
                Some(self.number(count, Unit::Count)?)
            }
            Operand::Variable(filling) => return self.declaration(kind, filling, name, arguments),
            Operand::CleanUp => {
                let is_last = arguments.len() > 1
                    && arguments
                        .last()
                        .is_some_and(|last| is_keyword(last, Keyword::Node(Kind::Act)));
                let Some(Argument::Term(act)) = is_last.then(|| arguments.pop()).flatten() else {
                    return self.malformed(keyword, name);
                };
                Some(self.clean_up(keyword, act)?)
            }
            Operand::OptionalCount => self.optional_value(arguments, Unit::Count),
            Operand::Quorum => {
                let children = arguments.len().saturating_sub(1);
                self.optional_value(arguments, Unit::Quorum(children))
            }
            Operand::Matched => {
                let from = take_if(arguments, |first| is_keyword(first, Keyword::From));
                let Some(Argument::Term(from)) = from else {
                    return self.malformed(keyword, name);
                };
                Some(self.read_from(from, Role::Case)?)
            }
            Operand::Control => {
                let Some(control) = take_if(arguments, |first| !names_a_node(first)) else {
                    return self.malformed(keyword, name);
                };
                return self.control(control.into_token_stream(), name);
            }
            Operand::Condition
            | Operand::Action
            | Operand::Task
            | Operand::Subtree
            | Operand::Future => return None,
        };
        Some(Operands { value, ..Operands::default() })
    }

    fn check_child_count(
        &mut self,
        keyword: Keyword,
        name: &Ident,
        wanted: Option<usize>,
        children: &[Argument],
    ) -> bool {
        let example = keyword.example();
        match (wanted, children.len()) {
            (None, 1..) => return true,
            (Some(wanted), count) if wanted == count => return true,
            (None, _) => self.misplaced(
                name,
                format!("`{keyword}` needs at least one child, as in `{example}`"),
            ),
            (Some(0), _) => self
                .misplaced(&children[0], format!("`{keyword}` takes no child: write `{example}`")),
            (Some(1), 0) => {
                self.misplaced(name, format!("`{keyword}` needs a child, as in `{example}`"));
            }
            (Some(1), count) => self.misplaced(
                &children[1],
                format!("`{keyword}` takes one child, not {count}: put them in a `sequence<..>`"),
            ),
            (Some(_), _) => self.misplaced(
                name,
                format!("`{keyword}` takes a condition and two branches: `{example}`"),
            ),
        }
        false
    }

    fn duration(
        &mut self,
        keyword: Keyword,
        name: &Ident,
        arguments: &mut Vec<Argument>,
    ) -> Option<Value> {
        let Some(first) = take_if(arguments, is_value) else {
            self.misplaced(
                name,
                format!("`{keyword}` needs a duration first, as in `{}`", keyword.example()),
            );
            return None;
        };
        self.any_duration(first)
    }

    /// A wrong value is reported and left out.
    fn optional_value(&mut self, arguments: &mut Vec<Argument>, unit: Unit) -> Option<Value> {
        let is_only = arguments.len() == 1;
        // Alone, an unknown word is more likely a child than a constant.
        let first =
            take_if(arguments, |first| is_value(first) && !(is_only && is_bare_word(first)))?;
        // With no children there is another error to report.
        self.quietly_if(is_only, |this| this.number(first, unit))
    }

    fn arms(
        &mut self,
        kind: Kind,
        operands: Operands,
        arm: kind::Arm,
        arguments: Vec<Argument>,
    ) -> Checked {
        let (written, errors) = (arguments.len(), self.diagnostics.error_count());
        let children: Vec<_> =
            arguments.into_iter().filter_map(|argument| self.arm(kind, arm, argument)).collect();
        let is_broken = self.diagnostics.error_count() > errors
            || self.diagnostics.is_unbalanced
            || children.len() < written;
        let children = if is_broken { self.complete_arms(arm, children) } else { children };
        Checked { kind, operands, children }
    }

    /// Unwraps `case<PATTERN, a>`, `score<s, a>` or `weight<w, a>`.
    fn arm(&mut self, parent: Kind, arm: kind::Arm, argument: Argument) -> Option<Child> {
        let keyword = Keyword::Arm(arm);
        let term = match argument {
            Argument::Term(term) if term.lookup.keyword() == Some(keyword) => term,
            node @ (Argument::Term(_) | Argument::Tokens(_)) => {
                if arm == kind::Arm::Weight {
                    return Some(Child { node, arm: Some(self.default_arm(arm)) });
                }
                let example = keyword.example();
                self.misplaced(&node, format!("each child of `{parent}` is written `{example}`"));
                return super::surely_a_node(node).map(|node| Child { node, arm: None });
            }
        };
        self.keyword(&term);
        let arguments = match term.body {
            Body::Angled(arguments) => arguments,
            Body::Broken => return None,
            Body::Bare | Body::Call(_) => Vec::new(),
        };
        let [first, mut node] = match <[Argument; 2]>::try_from(arguments) {
            Ok(pair) => pair,
            Err(mut arguments) => {
                self.malformed::<()>(keyword, &term.name);
                [take_if(&mut arguments, begins_an_arm)?, one_node(arguments)]
            }
        };
        if let (Argument::Term(inner), Some(outer)) = (&mut node, term.label) {
            if let Some(first) = inner.label.replace(outer) {
                self.diagnostics.error(first, "a node has one label: remove this one");
            }
        }
        let arm = match arm {
            kind::Arm::Case => Some(Arm::Pattern(restore_turbofish(first.into_token_stream()))),
            kind::Arm::Score => self.number(first, Unit::Score).map(Arm::Value),
            kind::Arm::Weight => self.number(first, Unit::Weight).map(Arm::Value),
        };
        Some(Child { node, arm })
    }
}

fn take_if(
    arguments: &mut Vec<Argument>,
    test: impl FnOnce(&Argument) -> bool,
) -> Option<Argument> {
    arguments.first().is_some_and(test).then(|| arguments.remove(0))
}

fn is_keyword(argument: &Argument, wanted: Keyword) -> bool {
    matches!(argument, Argument::Term(Term { lookup: Lookup::Exact(keyword), .. }) if *keyword == wanted)
}

/// The first kind of node that takes the arm.
fn parent_of(arm: kind::Arm) -> Option<Kind> {
    Kind::ALL.iter().copied().find(|kind| kind.facts().children == Children::Arms(arm))
}

fn is_bare_word(argument: &Argument) -> bool {
    matches!(argument, Argument::Term(Term { body: Body::Bare, lookup, .. }) if !matches!(lookup, Lookup::Exact(_)))
}

/// Whether it is, or was meant as, a value: a constant without its braces counts.
pub(super) fn is_value(argument: &Argument) -> bool {
    match argument {
        Argument::Tokens(_) => true,
        Argument::Term(term) => {
            term.lookup.keyword().is_some_and(Keyword::is_value)
                || term.name == "const"
                || is_bare_word(argument)
        }
    }
}

/// Whether the place of a `custom` node's type holds its first child.
fn names_a_node(argument: &Argument) -> bool {
    let first = argument.to_token_stream().into_iter().next();
    let is_path =
        argument.to_token_stream().into_iter().nth(1).is_some_and(|token| token.to_string() == ":");
    !is_path && first.is_some_and(|word| matches!(Lookup::of(&word.to_string()), Lookup::Exact(_)))
}
