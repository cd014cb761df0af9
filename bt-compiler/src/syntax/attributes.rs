//! Sorts the attributes of a named tree by what else, beside its struct, they concern.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Meta, MetaList, Path, Token};

use super::cursor::Cursor;
use super::rust::parse_rust;
use crate::diagnostics::Diagnostics;

#[derive(Default)]
pub struct Attributes {
    pub on_struct: TokenStream,
    /// The derives of `core`'s traits, for the types of the state.
    pub on_state: TokenStream,
    /// Conditions and lint levels, which cover the code of the tree too.
    pub on_code: TokenStream,
    /// Every derive that covers the whole state, serde's included.
    pub derives: Vec<Derive>,
}

pub struct Derive {
    pub name: String,
    /// For `cfg`.
    pub condition: TokenStream,
}

impl Attributes {
    /// Adds the inside of `#[..]`, which applies if all of `conditions` hold.
    pub(super) fn add(&mut self, attribute: &TokenStream, conditions: &[TokenStream]) {
        // What is no `Meta` goes onto the struct, where rustc judges it.
        let meta = parse_rust::<Meta>(attribute.clone(), &mut Diagnostics::default());
        let name = meta.as_ref().and_then(|meta| meta.path().get_ident()).map(ToString::to_string);
        match (name.as_deref(), &meta) {
            (Some("cfg_attr"), Some(Meta::List(list))) => return self.add_if(list, conditions),
            (Some("derive"), Some(Meta::List(list))) => {
                let parser = Punctuated::<Path, Token![,]>::parse_terminated;
                if let Ok(paths) = list.parse_args_with(parser) {
                    return paths.iter().for_each(|path| self.add_derive(path, conditions));
                }
            }
            // Either item alone might not meet the expectation.
            (Some("expect"), Some(Meta::List(MetaList { tokens: lints, .. }))) => {
                return self.add(&quote!(allow(#lints)), conditions);
            }
            (Some("cfg" | "allow" | "warn" | "deny"), _) => {
                self.on_code.extend(written(attribute, conditions));
            }
            (Some("deprecated"), _) => {
                self.on_code.extend(written(&quote!(allow(deprecated)), conditions));
            }
            _ => {}
        }
        self.on_struct.extend(written(attribute, conditions));
    }

    /// A condition such as `true` is no `Meta`, so the list is split as tokens.
    fn add_if(&mut self, list: &MetaList, conditions: &[TokenStream]) {
        let mut cursor = Cursor::of_expression(list.tokens.clone());
        let conditions = [conditions, &[cursor.take_item()]].concat();
        while !cursor.is_empty() {
            self.add(&cursor.take_item(), &conditions);
        }
    }

    fn add_derive(&mut self, path: &Path, conditions: &[TokenStream]) {
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let attribute = written(&quote!(derive(#path)), conditions);
        match name.as_str() {
            // Every tree has it already.
            "Default" => return,
            "Clone" | "Copy" | "Debug" | "PartialEq" | "Eq" | "Hash" => {
                attribute.to_tokens(&mut self.on_state);
            }
            "Serialize" | "Deserialize" => {}
            _ => return self.on_struct.extend(attribute),
        }
        self.derives.push(Derive { name, condition: quote!(all(#(#conditions),*)) });
        self.on_struct.extend(attribute);
    }

    /// For each derive of the trait, the condition under which it applies.
    pub fn conditions_of(&self, name: &str) -> Vec<&TokenStream> {
        let named = self.derives.iter().filter(|derive| derive.name == name);
        named.map(|derive| &derive.condition).collect()
    }
}

fn written(inside: &TokenStream, conditions: &[TokenStream]) -> TokenStream {
    if conditions.is_empty() {
        quote!(#[#inside])
    } else {
        quote!(#[cfg_attr(all(#(#conditions),*), #inside)])
    }
}
