//! What is wrong with a file, and where.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;
use core::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bt_compiler::files::Problems;

use super::source::{Source, Sources};

/// Each excerpt takes a pass over the text.
const MAX_EXCERPTS: usize = 100;

impl Sources {
    pub(super) fn diagnostics(&self, problems: Problems, is_error: bool) -> Vec<Diagnostic> {
        let each = problems.found.into_iter().map(|problem| {
            let source = self.files[problem.file].clone();
            let bytes = Some(problem.start..problem.end);
            let bytes = bytes.filter(|bytes| source.text.get(bytes.clone()).is_some());
            Diagnostic { source, bytes, message: problem.message, is_error }
        });
        each.collect()
    }
}

/// One error or warning. It displays as rustc's do, with an excerpt of the file.
#[derive(Clone, PartialEq)]
pub struct Diagnostic {
    source: Arc<Source>,
    bytes: Option<Range<usize>>,
    message: String,
    is_error: bool,
}

impl Diagnostic {
    /// What is wrong, and how to mend it.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The path of its file.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// Its line and column, both from 1, unless it is about the whole file.
    #[must_use]
    pub fn position(&self) -> Option<(usize, usize)> {
        let before = &self.source.text[..self.bytes.as_ref()?.start];
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count();
        Some((before.matches('\n').count() + 1, column + 1))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Source { path, text } = &*self.source;
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message);
        let group = match self.bytes.clone() {
            Some(bytes) => title.element(
                Snippet::source(text).path(path).annotation(AnnotationKind::Primary.span(bytes)),
            ),
            None => title.element(annotate_snippets::Origin::path(path)),
        };
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// All the errors of a load. It displays the first 100, and so does `Debug`.
#[derive(Clone, PartialEq)]
pub struct LoadError(pub(super) Vec<Diagnostic>);

impl LoadError {
    /// At least one, in the order of the files.
    #[must_use]
    pub fn errors(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(super) fn of_file(path: &str, message: impl fmt::Display) -> Self {
        let source = Arc::new(Source { path: path.into(), text: String::new() });
        Self(vec![Diagnostic { source, bytes: None, message: message.to_string(), is_error: true }])
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown: Vec<_> = self.0.iter().take(MAX_EXCERPTS).map(ToString::to_string).collect();
        if self.0.len() > MAX_EXCERPTS {
            shown.push(format!("and {} more errors", self.0.len() - MAX_EXCERPTS));
        }
        f.write_str(&shown.join("\n\n"))
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for LoadError {}
