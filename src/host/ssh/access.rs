//! Who may come in.

use std::path::Path;

use russh::keys::PublicKey;
use russh::keys::ssh_key::authorized_keys::Entry;
use russh::keys::ssh_key::public::KeyData;

use crate::net::Secret;

const LARGEST_FILE: u64 = 1 << 20;
/// A secret has 26 characters.
const LONGEST_NAME: usize = 20;

pub(crate) struct Access {
    pub secret: Secret,
    pub keys: Vec<KeyData>,
    pub is_public: bool,
}

/// A user name is the secret, a guest's name, or the two with `+` between them.
impl Access {
    pub(super) fn admits_user(&self, user: &str) -> bool {
        self.is_public || user.rsplit('+').next().and_then(Secret::parse) == Some(self.secret)
    }

    pub(super) fn admits_key(&self, key: &PublicKey) -> bool {
        self.keys.contains(key.key_data())
    }
}

/// Other players see it, so a part that could be a mistyped secret is passed over.
pub(super) fn name_in(user: &str) -> String {
    user.split('+').find(|part| part.chars().count() <= LONGEST_NAME).unwrap_or_default().to_owned()
}

/// Reads a file as OpenSSH's `authorized_keys` is written.
pub(crate) fn read_authorized_keys(path: &Path) -> Result<Vec<KeyData>, String> {
    let (name, mut keys) = (path.display(), Vec::new());
    let about = path.metadata().map_err(|error| format!("{name}: {error}"))?;
    if !about.is_file() || about.len() > LARGEST_FILE {
        return Err(format!("{name}: expected an ordinary file of up to 1 MiB"));
    }
    let bytes = std::fs::read(path).map_err(|error| format!("{name}: {error}"))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
        match words.parse::<Entry>() {
            _ if words.is_empty() || words.starts_with('#') => {}
            Ok(entry) if entry.config_opts().is_empty() => keys.push(entry.public_key().key_data().clone()),
            // To let the key in without its limits would be more than its line allows.
            Ok(_) => {
                return Err(format!("{name}:{number}: the key has options, such as `from=`, which are not supported"));
            }
            Err(_) => {
                return Err(format!("{name}:{number}: expected a public key, as in a file such as id_ed25519.pub"));
            }
        }
    }
    if keys.is_empty() { Err(format!("{name}: it has no key")) } else { Ok(keys) }
}

#[cfg(test)]
mod tests {
    use super::name_in;

    #[test]
    fn a_secret_is_never_a_name_even_if_it_is_mistyped() {
        let secret = "kq3xv6mzt2hb5rcd7wfn4ylpea";
        let users = [secret, &secret[..25], &format!("{secret}x"), &format!("ada+{secret}"), "ada"];
        assert_eq!(users.map(name_in), ["", "", "", "ada", "ada"]);
    }
}
