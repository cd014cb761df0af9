//! The texts of one load.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::LoadError;

/// The most bytes that the files of one load may have together.
const MAX_BYTES: usize = 1 << 20;

/// One file. Its lines end in LF, and it has no byte-order mark.
#[derive(PartialEq)]
pub struct Source {
    pub(super) path: String,
    pub(super) text: String,
}

/// In the order of their paths.
#[derive(Clone, Default, PartialEq)]
pub struct Sources {
    pub(super) files: Vec<Arc<Source>>,
    bytes: usize,
}

impl Sources {
    pub(super) fn of(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self, LoadError> {
        let mut sources = Self::default();
        files.into_iter().try_for_each(|(path, text)| sources.add(path.as_ref(), text.as_ref()))?;
        sources.files.sort_by(|first, next| first.path.cmp(&next.path));
        Ok(sources)
    }

    /// Those of a file or a folder.
    pub(super) fn read(path: &Path) -> Result<Self, LoadError> {
        let (mut sources, files) = (Self::default(), bt_compiler::folder::files_at(path));
        for path in files.map_err(|error| unreadable(path.display(), error))? {
            let mut bytes = Vec::new();
            File::open(&path)
                .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
                .map_err(|error| unreadable(path.display(), error))?;
            sources.add(&path.display().to_string(), &bytes)?;
        }
        Ok(sources)
    }

    /// An error that concerns them all. It names the folder of the first, if there are several.
    pub(super) fn error(&self, message: impl Display) -> LoadError {
        let path = match &self.files[..] {
            [] => "",
            [only] => &only.path,
            [first, ..] => Path::new(&first.path).parent().and_then(Path::to_str).unwrap_or(""),
        };
        LoadError::of_file(path, message)
    }

    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<(), LoadError> {
        self.bytes += bytes.len();
        if self.bytes > MAX_BYTES {
            let subject = if self.files.is_empty() { "the file has" } else { "the files have" };
            return Err(LoadError::of_file(path, format!("{subject} more than {MAX_BYTES} bytes")));
        }
        let text = core::str::from_utf8(bytes)
            .map_err(|error| unreadable(path, format_args!("save it as UTF-8: {error}")))?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
        self.files.push(Arc::new(Source { path: path.into(), text }));
        Ok(())
    }
}

fn unreadable(path: impl Display, error: impl Display) -> LoadError {
    LoadError::of_file(&path.to_string(), format!("cannot read this: {error}"))
}
