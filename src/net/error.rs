use std::{fmt, io};

/// Why a connection could not be made, could not take a message, or has ended.
///
/// Text from the other side has had its control characters replaced.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// An address could not be found or listened on.
    #[error("{0}: {1}")]
    Address(String, io::Error),
    /// The text is not an invitation, for this reason.
    #[error("this is not an invitation: {0}")]
    Invitation(&'static str),
    /// Nothing came from this address.
    #[error("there is no answer from {0}: is the host running, and does UDP reach that port?")]
    NoAnswer(String),
    /// The host has another secret.
    #[error("the invitation's secret is wrong: it is mistyped, or the host has been started again since")]
    WrongSecret,
    /// The two have different protocols.
    #[error("the host has a different version: it runs {host}, and this is {own}")]
    Version {
        /// The host's.
        host: String,
        /// This side's.
        own: String,
    },
    /// The host has as many peers as it takes.
    #[error("the game is full")]
    Full,
    /// The other side has been silent for four seconds.
    #[error("the connection was lost: the other side has stopped answering")]
    TimedOut,
    /// The other side has ended it, and may have given a reason.
    #[error("{}", if .0.is_empty() { "the other side has closed the connection" } else { .0 })]
    Closed(String),
    /// The other side sent what no release would.
    #[error("the other side broke the protocol")]
    Protocol,
    /// A message, or a protocol's name, is longer than this many bytes.
    #[error("this is over the limit of {0} bytes")]
    TooLong(usize),
    /// 64 MiB of reliable messages are waiting already.
    #[error("too many messages are waiting to be sent")]
    Backlog,
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The other side's text, to go in an error.
pub(super) fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(char::is_control, "?")
}
