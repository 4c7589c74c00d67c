//! Loading a level that has faults, by leaving out what is at fault.

use std::path::Path;

use crate::app::editor::source::{KeyPath, Text};
use crate::formats::{LoadError, Loaded, Loader};

/// A file with more faults than this is not opened. Each costs another load.
pub const MOST_FAULTS: usize = 40;

/// Loads a text, blanking out whatever is at fault in a copy of it. Gives every error, whether or not that succeeds.
pub fn load(loader: &mut Loader, text: &str, path: &Path, most_faults: usize) -> (Option<Loaded>, Vec<LoadError>) {
    let (mut errors, mut repaired) = (Vec::<LoadError>::new(), None::<Text>);
    loop {
        let error = match loader.parse_level(repaired.as_ref().map_or(text, |it| &it.text), path) {
            Ok(loaded) => return (Some(loaded), errors),
            Err(error) => error,
        };
        repaired = repaired.or_else(|| Text::parse(text.to_owned()).ok());
        let culprit = repaired.as_ref().and_then(|repaired| culprit(repaired, &error, path));
        let culprit = culprit.filter(|culprit| culprit.last() != "format" && errors.len() < most_faults);
        errors.push(error);
        if culprit.zip(repaired.as_mut()).is_none_or(|(culprit, repaired)| repaired.blank(&culprit).is_err()) {
            return (None, errors);
        }
    }
}

fn culprit(text: &Text, error: &LoadError, path: &Path) -> Option<KeyPath> {
    if error.path() == path {
        return text.root.key_path_at(error.offset()?, &text.text);
    }
    let (models, key_path) = (text.root.get("model")?, KeyPath::of(&["model"]));
    let mut listed =
        models.children.iter().map(|model| (key_path.join(&model.key), model)).chain([(key_path.clone(), models)]);
    listed.find(|(_, model)| model.text("file").is_some_and(|file| error.path().ends_with(file))).map(|it| it.0)
}

pub fn cause_of(error: &LoadError, path: &Path) -> String {
    if error.path() == path {
        error.reason().to_owned()
    } else {
        format!("{}: {}", error.path().display(), error.reason())
    }
}
