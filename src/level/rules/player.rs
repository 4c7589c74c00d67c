use crate::level::schema::game::PlayerView;

/// How the player moves and is seen. What is left out follows from the view and the player's size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayerSetup {
    pub view: Option<PlayerView>,
    pub height: Option<f32>,
    pub speed: Option<f32>,
    pub jump: Option<f32>,
    pub gravity: Option<f32>,
    pub fov: Option<f32>,
    /// From the camera to the player.
    pub distance: Option<f32>,
    pub mass: Option<f32>,
    pub strength: Option<f32>,
}

impl PlayerSetup {
    /// The view, if it suits the level, and else the usual one there.
    pub fn view_in(&self, is_flat: bool) -> PlayerView {
        match (self.view, is_flat) {
            (Some(PlayerView::TopDown), _) => PlayerView::TopDown,
            (_, true) => PlayerView::Platformer,
            (Some(PlayerView::ThirdPerson), false) => PlayerView::ThirdPerson,
            (_, false) => PlayerView::FirstPerson,
        }
    }
}
