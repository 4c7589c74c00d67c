/// The HUD, the screens and the controls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interface {}
