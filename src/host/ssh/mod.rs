//! Serves games to guests who have only `ssh`. Each gets a game of their own to play, and nothing else: no shell, no command,
//! no forwarding and no files.
//!
//! One thread has all the connections, and another draws all the screens. Neither waits for a guest.

mod access;
mod connection;
mod host_key;
mod visitor;

use std::net::{SocketAddr, TcpListener};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub(crate) use self::access::{Access, read_authorized_keys};
pub(crate) use self::host_key::HostKey;

use self::connection::Arrival;
use self::visitor::Visitor;
use super::PlayOptions;
use super::recovery::Recovery;
use crate::engine::Game;
use crate::render::{RenderError, Renderer};

/// The wait while there is no frame to draw.
const NAP: Duration = Duration::from_millis(2);

/// A guest's game, and what will hold the reason if it ends by no choice of theirs.
pub(crate) type Admitted = (Box<dyn Game>, Arc<OnceLock<String>>);

pub(crate) struct SshServer {
    pub address: SocketAddr,
    arrivals: Receiver<Arrival>,
    /// It ends, once its guests have gone, when the sender is dropped.
    thread: (tokio::sync::oneshot::Sender<()>, JoinHandle<()>),
}

impl SshServer {
    pub fn bind(address: &str, key: HostKey, access: Access) -> Result<Self, String> {
        let start = || -> std::io::Result<Self> {
            let (listener, runtime) =
                (TcpListener::bind(address)?, tokio::runtime::Builder::new_current_thread().enable_all().build()?);
            let (address, (sender, arrivals), (stop, stopped)) =
                (listener.local_addr()?, channel(), tokio::sync::oneshot::channel());
            listener.set_nonblocking(true)?;
            let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            let thread = std::thread::spawn(move || {
                runtime.block_on(connection::accept(listener, key, access, sender, stopped))
            });
            Ok(Self { address, arrivals, thread: (stop, thread) })
        };
        start().map_err(|error| format!("{address}: {error}"))
    }

    /// Plays each guest's game until `stop` is set, and then gives them their screens back. `admit` is given a guest's name.
    pub fn serve(
        self,
        renderer: &mut Renderer,
        options: &PlayOptions,
        stop: &AtomicBool,
        mut admit: impl FnMut(&str) -> Admitted,
    ) -> Result<(), RenderError> {
        let (mut visitors, mut recovery, mut outcome) = (Vec::<Visitor>::new(), Recovery::default(), Ok(()));
        loop {
            if stop.load(Ordering::Relaxed) || outcome.is_err() {
                visitors.iter_mut().for_each(|visitor| visitor.dismiss("the host has ended the game"));
                if visitors.is_empty() {
                    break;
                }
            } else {
                visitors.extend(
                    self.arrivals.try_iter().map(|arrival| Visitor::new(admit(&arrival.name), arrival, options)),
                );
            }
            visitors.retain_mut(|visitor| visitor.step());
            let (count, now) = (visitors.len() as u32, Instant::now());
            let due =
                visitors.iter_mut().filter(|visitor| visitor.wants_frame(now)).min_by_key(|visitor| visitor.next_frame);
            let Some(visitor) = due else {
                std::thread::sleep(NAP);
                continue;
            };
            match visitor.draw(renderer, count) {
                Err(error) if renderer.is_lost() => {
                    visitors.iter_mut().for_each(Visitor::forget_device);
                    outcome = recovery.recover(renderer, error);
                }
                Err(_) => visitor.dismiss("the host could not draw this screen"),
                Ok(()) => {}
            }
        }
        drop((self.arrivals, self.thread.0));
        let _ = self.thread.1.join();
        outcome
    }
}
