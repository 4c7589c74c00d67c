//! `--ssh`: each who comes becomes a guest in this process.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::games::Kind;
use crate::app::multiplayer::{Door, Origin};
use crate::app::options::{Live, Options};
use crate::app::session::live_samples;
use crate::app::walker::GuestSettings;
use crate::app::{Result, data};
use crate::host::ssh::{Access, HostKey, SshServer, read_authorized_keys};
use crate::net::{Invitation, reachable};
use crate::render::Renderer;

pub(super) struct Service {
    /// What a guest types.
    pub command: String,
    pub fingerprint: String,
    server: SshServer,
    renderer: Renderer,
    options: Options,
}

impl Service {
    pub fn new(
        address: &str,
        invitation: &Invitation,
        keys: Option<&Path>,
        is_public: bool,
        options: &Options,
    ) -> Result<Self> {
        let (keys, secret) = (keys.map(read_authorized_keys).transpose()?.unwrap_or_default(), invitation.secret);
        let key = HostKey::at(
            &data::folder().ok_or("there is no data folder to keep the host key in")?.join("ssh_host_ed25519_key"),
        )?;
        let (fingerprint, mut renderer) = (key.fingerprint(), options.renderer()?);
        // Standard error may be the screen of the host's own player.
        renderer.replace_compile_listener(None);
        let server = SshServer::bind(address, key, Access { secret, keys, is_public })
            .map_err(|cause| format!("--ssh {cause}"))?;
        let user = if is_public { String::new() } else { format!("{secret}@") };
        let command = format!("ssh -p {} {user}{}", server.address.port(), reachable(server.address.ip()));
        Ok(Self { command, fingerprint, server, renderer, options: options.clone() })
    }

    pub fn is_loopback(&self) -> bool {
        self.server.address.ip().is_loopback()
    }

    pub fn run(mut self, kind: &Kind, door: &Door, stop: &AtomicBool) -> Result {
        let (play, samples) =
            (self.options.for_play(&Live::default(), String::new()), live_samples(self.renderer.adapter()));
        let settings = GuestSettings {
            origin: Origin::Ssh,
            options: self.options,
            samples,
            is_live: true,
            invitation: String::new(),
        };
        Ok(self.server.serve(&mut self.renderer, &play, stop, |name| {
            let link = door.enter(name, Origin::Ssh);
            let ending = link.ending();
            (kind.guest(link, settings.clone()), ending)
        })?)
    }
}
