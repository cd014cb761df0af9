//! The texts of `.bt` files to checked trees, for a program that loads them as it runs.

mod items;
mod literal;
mod patterns;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

pub use literal::{Literal, bounds_of};
pub use patterns::{Pattern, has_guard, patterns};
use proc_macro2::Ident;
pub use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;

use crate::check::{Header, check, warn};
use crate::diagnostics::Diagnostics;
use crate::syntax::{self, Named, Parameter};
use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The index of its text.
    pub file: usize,
    /// In bytes.
    pub start: usize,
    pub end: usize,
    pub message: String,
}

#[derive(Default)]
pub struct Problems {
    /// In the order of the texts, and each only once.
    pub found: BTreeSet<Problem>,
    /// The file that the next ones are in.
    pub file: usize,
}

impl Problems {
    pub fn add(&mut self, at: &impl Spanned, message: impl Into<String>) {
        self.add_bytes(at.span().byte_range(), message);
    }

    fn add_bytes(&mut self, Range { start, end }: Range<usize>, message: impl Into<String>) {
        self.found.insert(Problem { file: self.file, start, end, message: message.into() });
    }

    fn add_all(&mut self, errors: impl IntoIterator<Item = syn::Error>) {
        for error in errors.into_iter().flatten() {
            self.add(&error.span(), error.to_string());
        }
    }
}

pub struct NamedTree {
    /// The index of its text.
    pub file: usize,
    pub name: Ident,
    /// As it is written.
    pub context: String,
    pub parameters: Vec<Parameter>,
    /// Its generic parameters, if it has any.
    pub generics: Option<Span>,
    pub tree: Tree,
}

/// What the files define, under one set of names. A tree with errors is there too, with stand-ins
/// for its broken nodes.
#[derive(Default)]
pub struct Defined {
    pub trees: Vec<NamedTree>,
    /// The index of each tree.
    pub by_name: HashMap<String, usize>,
    /// One with an error has no value.
    pub constants: HashMap<String, Option<Literal>>,
    /// Whether an error may have hidden some of them.
    pub is_incomplete: bool,
}

/// Takes the path and the text of each file, in which lines end in LF. Gives the errors and the
/// warnings too.
pub fn read<'t>(files: impl Iterator<Item = (&'t str, &'t str)>) -> (Defined, Problems, Problems) {
    let (mut defined, mut errors, mut warnings) = <(Defined, Problems, Problems)>::default();
    let (mut forms, mut homes) = (Vec::new(), HashMap::new());
    for (file, (path, text)) in files.enumerate() {
        errors.file = file;
        let items = items::read(text, &mut errors);
        let trees = items.trees.iter().map(|form| ("tree", &form.name));
        for (sort, name) in trees.chain(items.constants.iter().map(|(name, _)| ("constant", name)))
        {
            if let Some(home) = homes.insert((sort, name.to_string()), path) {
                errors
                    .add(name, format!("`{home}` already has a {sort} `{name}`: rename this one"));
            }
        }
        defined.is_incomplete |= items.is_cut_short;
        let constants = items.constants.into_iter();
        defined.constants.extend(constants.map(|(name, value)| (name.to_string(), value)));
        forms.extend(items.trees.into_iter().map(|form| (file, form)));
    }
    let checked = forms.iter_mut().map(|(_, form)| {
        let header = Header { name: Some(&form.name), parameters: &form.parameters };
        check(form.root.take(), header, &mut form.diagnostics)
    });
    let trees: Vec<_> = checked.collect();
    warn(
        (forms.iter_mut().zip(&trees))
            .map(|((_, form), tree)| (Some(&form.name), tree, &mut form.diagnostics)),
    );
    for ((file, form), tree) in forms.into_iter().zip(trees) {
        let Named { attributes, name, context, parameters, generics, diagnostics, .. } = form;
        let Diagnostics { errors: own_errors, warnings: own_warnings, .. } = diagnostics;
        (errors.file, warnings.file) = (file, file);
        errors.add_all(own_errors);
        for (span, message) in own_warnings {
            warnings.add(&span, message);
        }
        items::refuse_conditions(attributes.on_code, &mut errors);
        defined.by_name.entry(name.to_string()).or_insert(defined.trees.len());
        let context = syntax::name_text(&context.to_token_stream());
        let generics = (!generics.params.is_empty()).then(|| generics.span());
        defined.trees.push(NamedTree { file, name, context, parameters, generics, tree });
    }
    (defined, errors, warnings)
}

/// Whether the tokens only name something, and compute nothing.
pub fn is_path(tokens: &TokenStream) -> bool {
    syntax::path_start(tokens).is_some()
}

pub fn nearest<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    known.into_iter().min_by_key(|&known| (strsim::osa_distance(known, name), known))
}
