//! One key of `info`, as JSON and as text.

pub(super) struct Fact {
    pub name: &'static str,
    pub json: Option<String>,
    /// Empty if it is not worth a line.
    pub text: String,
}

impl Fact {
    pub fn new(name: &'static str, json: impl ToString, text: impl ToString) -> Self {
        Self { name, json: Some(json.to_string()), text: text.to_string() }
    }

    /// It has a line only if it is not 0.
    pub fn count(name: &'static str, count: u64) -> Self {
        Self::new(name, count, if count > 0 { count.to_string() } else { String::new() })
    }

    /// It has a line only if it `applies`.
    pub fn only_if(self, applies: bool) -> Self {
        Self { text: if applies { self.text } else { String::new() }, ..self }
    }

    pub fn number(name: &'static str, number: impl ToString + Clone) -> Self {
        Self::new(name, number.clone(), number)
    }
}
