//! The names, generics and context that a tree's generated items share.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Generics, Lifetime, Type, parse_quote};

pub struct Signature {
    pub name: Ident,
    /// The parameters of the struct, which every helper type has too.
    generics: Generics,
    pub context: TokenStream,
    /// What stands for each `'_` and `impl Trait` of the context.
    pub context_parameters: Vec<GenericParam>,
    pub derives: TokenStream,
    /// Of the helper types that a named tree's traits mention.
    pub visibility: TokenStream,
    /// The inline form passes its leaves around.
    pub is_inline: bool,
}

impl Signature {
    pub fn named(name: &Ident, generics: &Generics, context: &Type, derives: &TokenStream) -> Self {
        let (mut context, mut names) = (context.clone(), AnonymousParameters::default());
        names.visit_type_mut(&mut context);
        Self {
            name: name.clone(),
            generics: generics.clone(),
            // Behind `&mut`, a bare `dyn Trait` would take the reference's lifetime.
            context: if let Type::TraitObject(_) = context {
                quote!(__bt::Same<#context>)
            } else {
                quote!(#context)
            },
            context_parameters: names.0,
            derives: derives.clone(),
            visibility: quote!(pub),
            is_inline: false,
        }
    }

    /// `parameters` are those of the traits of the leaves, and `arguments` their names.
    pub fn inline(parameters: &TokenStream, arguments: &TokenStream) -> Self {
        Self {
            name: format_ident!("__Tree"),
            generics: parse_quote!(<#parameters, __L: __Leaves0<#arguments>>),
            context: quote!(__C),
            context_parameters: Vec::new(),
            derives: TokenStream::new(),
            visibility: TokenStream::new(),
            is_inline: true,
        }
    }

    #[cfg(feature = "serde")]
    pub fn const_parameters(&self) -> impl Iterator<Item = &Ident> {
        self.generics.const_params().map(|parameter| &parameter.ident)
    }

    pub fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// Whether the context is free of `impl Trait`.
    pub fn has_concrete_context(&self) -> bool {
        self.context_parameters
            .iter()
            .all(|parameter| matches!(parameter, GenericParam::Lifetime(_)))
    }

    pub fn tree_type(&self) -> TokenStream {
        let (name, (_, arguments, _)) = (&self.name, self.generics.split_for_impl());
        quote!(#name #arguments)
    }

    /// It holds the tree's name, since rustc shows it when a subtree lacks a derive.
    pub fn helper_name(&self, role: &str, index: usize) -> Ident {
        let tree = self.name.unraw().to_string();
        format_ident!("__{}{role}{index}", tree.trim_start_matches('_'))
    }

    /// Valid both as a type and in an expression.
    pub fn helper_type(&self, role: &str, index: usize) -> TokenStream {
        let (name, (_, arguments, _)) =
            (self.helper_name(role, index), self.generics.split_for_impl());
        let arguments = arguments.as_turbofish();
        quote!(#name #arguments)
    }

    /// `name<parameters> where ..`, to declare a type with.
    pub fn declare(&self, name: &Ident) -> TokenStream {
        let (parameters, _, bounds) = self.generics.split_for_impl();
        quote!(#name #parameters #bounds)
    }

    /// A type that uses all the struct's parameters and holds nothing, if there are any.
    pub fn marker(&self) -> Option<TokenStream> {
        let tree = self.tree_type();
        self.is_generic().then(|| quote!(__bt::PhantomData<fn() -> #tree>))
    }

    /// `impl<..> header where ..`, with the struct's parameters.
    pub fn implement(&self, header: &TokenStream) -> TokenStream {
        implement(&self.generics, header)
    }

    /// The same for a header that mentions the context.
    pub fn implement_in_context(&self, header: &TokenStream) -> TokenStream {
        self.implement_with(&self.context_parameters, header)
    }

    pub fn implement_with(&self, more: &[GenericParam], header: &TokenStream) -> TokenStream {
        let mut generics = self.generics.clone();
        generics.params.extend(more.iter().cloned());
        implement(&generics, header)
    }

    /// The same with a lifetime more, and `bound` on each type parameter, as a derive has it.
    #[cfg(feature = "serde")]
    pub fn implement_bounded(
        &self,
        header: &TokenStream,
        lifetime: Option<&Lifetime>,
        bound: &TokenStream,
    ) -> TokenStream {
        let mut generics = self.generics.clone();
        for parameter in generics.type_params_mut() {
            parameter.bounds.push(parse_quote!(#bound));
        }
        generics
            .params
            .extend(lifetime.map(|lifetime| -> GenericParam { parse_quote!(#lifetime) }));
        implement(&generics, header)
    }

    /// Declares the helper `name` for a method that is never inlined. Those with different values
    /// of `index` are mostly compiled on different threads.
    pub fn apart(&self, name: &Ident, index: usize, method: &TokenStream) -> TokenStream {
        let (declared, (_, arguments, _)) = (self.declare(name), self.generics.split_for_impl());
        let unit = unit(index);
        let header = self.implement(&quote!(#name #arguments for #unit));
        quote!(trait #declared { #[inline(never)] #method } #header {})
    }

    /// What to call the method of [`apart`](Self::apart) on.
    pub fn apart_path(&self, name: &Ident, index: usize) -> TokenStream {
        let (unit, (_, arguments, _)) = (unit(index), self.generics.split_for_impl());
        quote!(<#unit as #name #arguments>)
    }

    /// The parameters that a method needs if it takes the context, each with a comma after it.
    pub fn method_parameters(&self) -> TokenStream {
        let (lifetimes, types): (Vec<_>, Vec<_>) = self
            .context_parameters
            .iter()
            .partition(|parameter| matches!(parameter, GenericParam::Lifetime(_)));
        quote!(#(#lifetimes,)* #(#types,)*)
    }

    /// The parameters that the functions of a tick share. A hook that is not needed is left out
    /// where calls are not inlined, since passing it would take an instruction.
    pub fn tick_parameters(&self, has_hook: bool) -> TokenStream {
        let (context, hook) = (&self.context, has_hook.then(|| quote!(, __hook: &mut __K)));
        quote!(__ctx: &mut #context, __watch: __W #hook)
    }

    /// The type parameters of [`tick_parameters`](Self::tick_parameters).
    pub fn tick_generics(&self, has_hook: bool) -> TokenStream {
        let context = &self.context;
        let hook = has_hook.then(|| quote!(__K: __bt::MakeWay<#context> + ?__bt::Sized,));
        quote!(#hook __W: __bt::Watch)
    }
}

/// One of the types in `bt-runtime/src/machine/unit.rs`.
fn unit(index: usize) -> TokenStream {
    let name = format_ident!("Unit{}", index % 8);
    quote!(__bt::#name)
}

fn implement(generics: &Generics, header: &TokenStream) -> TokenStream {
    let mut generics = generics.clone();
    let (lifetimes, others): (Vec<_>, Vec<_>) = generics
        .params
        .into_iter()
        .partition(|parameter| matches!(parameter, GenericParam::Lifetime(_)));
    generics.params = lifetimes.into_iter().chain(others).collect();
    let (parameters, _, bounds) = generics.split_for_impl();
    quote!(impl #parameters #header #bounds)
}

/// Gives names to `'_`, `&` without a lifetime, and `impl Trait`.
#[derive(Default)]
struct AnonymousParameters(Vec<GenericParam>);

impl AnonymousParameters {
    fn lifetime(&mut self) -> Lifetime {
        let lifetime = Lifetime::new(&format!("'__context{}", self.0.len()), Span::call_site());
        self.0.push(parse_quote!(#lifetime));
        lifetime
    }
}

impl VisitMut for AnonymousParameters {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.lifetime();
        }
    }

    #[allow(clippy::wildcard_enum_match_arm)] // Of the types of Rust.
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        match ty {
            Type::Reference(reference) if reference.lifetime.is_none() => {
                reference.lifetime = Some(self.lifetime());
            }
            Type::ImplTrait(any) => {
                let name = format_ident!("__Impl{}", self.0.len());
                let mut parameter = syn::TypeParam::from(name.clone());
                parameter.bounds.clone_from(&any.bounds);
                self.0.push(GenericParam::Type(parameter));
                *ty = parse_quote!(#name);
            }
            _ => {}
        }
    }

    // In `fn(&T)` and `Fn(&T)`, elided lifetimes belong to the function.
    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}
    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}
