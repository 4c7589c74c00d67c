/// A file's bytes, or notes.
#[derive(Clone, Debug)]
pub(crate) struct Sound {}
