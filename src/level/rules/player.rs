/// How the player moves and is seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlayerSetup {}
