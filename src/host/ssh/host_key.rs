//! The key by which guests know this host. It is kept, or `ssh` would refuse a host that it had seen before.

use std::error::Error;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};

pub(crate) struct HostKey(pub(super) PrivateKey);

impl HostKey {
    /// Makes the file if it is not there. It is in OpenSSH's format.
    pub fn at(path: &Path) -> Result<Self, String> {
        let open = || -> Result<Self, Box<dyn Error>> {
            if !path.exists() {
                create(path)?;
            }
            #[cfg(unix)]
            if std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o077 != 0 {
                return Err("others can read this host key: `chmod 600` it, or delete it to get a new one".into());
            }
            let key = PrivateKey::from_openssh(fs::read(path)?).ok().filter(|key| !key.is_encrypted());
            Ok(Self(key.ok_or("this host key is damaged or has a passphrase: delete it to get a new one")?))
        };
        open().map_err(|cause| format!("{}: {cause}", path.display()))
    }

    /// As `ssh` shows it, the first time.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }
}

fn create(path: &Path) -> Result<(), Box<dyn Error>> {
    let (mut seed, folder) = ([0; 32], path.parent().unwrap_or(Path::new(".")));
    getrandom::fill(&mut seed)?;
    fs::create_dir_all(folder)?;
    // A temporary file is its owner's alone from the start.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(PrivateKey::from(Ed25519Keypair::from_seed(&seed)).to_openssh(LineEnding::LF)?.as_bytes())?;
    file.as_file().sync_all()?;
    // If another host has made one meanwhile, that one stands.
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error.into()),
        _ => Ok(()),
    }
}
