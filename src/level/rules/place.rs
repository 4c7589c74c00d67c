use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// The text of a level, of a file that it includes, or of a script.
#[derive(Debug, PartialEq)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
}

/// Some bytes of a file, for a fault that shows only after loading.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub file: Arc<SourceFile>,
    pub span: Range<usize>,
}
