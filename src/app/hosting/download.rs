//! A guest's first moments: learning which game it is, and getting its pack.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::app::multiplayer::{LARGEST_PACK, Link, Offer, decode};
use crate::net::{Channel, Client, NetError};
use crate::output::AtomicFile;

/// The seconds for which a host that is there may send nothing that is waited for.
const PATIENCE: f64 = 20.0;
const KEPT_PACKS: usize = 8;

pub struct Download {
    pub client: Client,
    /// The folder in which packs are kept, by their hashes.
    cache: Option<PathBuf>,
    pub offer: Option<Offer>,
    pub pack: Vec<u8>,
    last_progress: Option<f64>,
}

impl Download {
    pub fn new(client: Client, cache: Option<PathBuf>) -> Self {
        Self { client, cache, offer: None, pack: Vec::new(), last_progress: None }
    }

    /// Where the pack is kept.
    pub fn path(&self) -> Option<PathBuf> {
        let Some(Offer::Pack { sha256, .. }) = &self.offer else { return None };
        Some(self.cache.as_ref()?.join(data_encoding::HEXLOWER.encode(&sha256[..16])).with_extension("glyphray"))
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        if let Some(Offer::Pack { bytes, .. }) = self.offer {
            self.pack.len() as f64 / bytes.max(1) as f64
        } else {
            0.0
        }
    }

    /// Takes what has come, and says whether the game is here.
    pub fn poll(&mut self, now: f64) -> Result<bool, String> {
        let mut messages = Vec::new();
        let outcome = self
            .client
            .receive(now, |channel, bytes| messages.extend((channel == Channel::Reliable).then(|| bytes.to_vec())));
        outcome.map_err(|error| error.to_string())?;
        if now - *self.last_progress.get_or_insert(now) > PATIENCE {
            return Err("the host has stopped sending the game".to_owned());
        }
        for message in messages {
            self.last_progress = Some(now);
            let is_here = if self.offer.is_none() { self.take_offer(&message)? } else { self.take_piece(&message)? };
            if is_here {
                return Ok(true);
            }
        }
        self.client.flush();
        Ok(false)
    }

    fn take_offer(&mut self, message: &[u8]) -> Result<bool, String> {
        let offer = self.offer.insert(decode(message).ok_or(NetError::Protocol.to_string())?).clone();
        match offer {
            Offer::Pong => return Ok(true),
            Offer::Pack { bytes, .. } if bytes > LARGEST_PACK => {
                return Err("the host's game is over the limit of 256 MiB".to_owned());
            }
            Offer::Pack { .. } => {}
        }
        match self.path().and_then(|path| fs::read(path).ok()).filter(|kept| Offer::of_pack(kept) == offer) {
            Some(kept) => self.pack = kept,
            None => Link::ask_for_pack(&mut self.client),
        }
        Ok(!self.pack.is_empty())
    }

    fn take_piece(&mut self, piece: &[u8]) -> Result<bool, String> {
        self.pack.extend(piece);
        if self.share() < 1.0 {
            return Ok(false);
        }
        if self.offer != Some(Offer::of_pack(&self.pack)) {
            return Err("the game that the host sent does not match its hash".to_owned());
        }
        // If it cannot be kept, it is fetched again next time.
        self.path().and_then(|path| keep(&path, &self.pack).ok());
        Ok(true)
    }
}

/// The oldest packs make way.
fn keep(path: &Path, pack: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let is_ours =
        |file: &PathBuf| file.extension() == path.extension() && file.as_os_str().len() == path.as_os_str().len();
    let mut kept: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).filter(is_ours).collect();
    kept.sort_by_cached_key(|file| file.metadata().and_then(|about| about.modified()).ok());
    kept.iter().rev().skip(KEPT_PACKS - 1).try_for_each(fs::remove_file)?;
    let mut file = AtomicFile::create(path)?;
    file.write_all(pack).and_then(|()| file.commit())
}
