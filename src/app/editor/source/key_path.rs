use std::fmt;

/// The keys that lead to a value. Within a list, a key is an index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyPath(pub Vec<String>);

impl KeyPath {
    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().map(|&key| key.to_owned()).collect())
    }

    #[must_use]
    pub fn join(&self, key: impl fmt::Display) -> Self {
        Self([&self.0[..], &[key.to_string()]].concat())
    }

    pub fn parent(&self) -> Self {
        self.first(self.0.len().saturating_sub(1))
    }

    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub(super) fn first(&self, count: usize) -> Self {
        Self(self.0[..count].to_vec())
    }
}
