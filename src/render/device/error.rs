//! Why a frame could not be rendered.

use std::fmt;

use glam::UVec2;

/// What to install where there is no adapter.
const REMEDY: &str = if cfg!(target_os = "linux") {
    "Install a Vulkan driver. Mesa's works with no GPU at all: `apt install mesa-vulkan-drivers`, \
     `dnf install mesa-vulkan-drivers` or `pacman -S vulkan-swrast`"
} else if cfg!(windows) {
    "Install your graphics card's driver; DirectX 12 needs Windows 10 or later"
} else if cfg!(target_os = "macos") {
    "glyphray needs Metal, which some virtual machines lack"
} else {
    "Install a Vulkan driver, such as Mesa's"
};

/// Why a frame could not be rendered.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The machine has nothing that runs compute shaders.
    #[error("no graphics adapter was found. {REMEDY}")]
    NoAdapter,
    /// No adapter has the name that was asked for.
    #[error("no adapter matches {wanted:?}; there is {}", available.join(", and "))]
    #[non_exhaustive]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// The adapters that there are.
        available: Vec<String>,
    },
    /// The size or the view cannot be rendered.
    #[error("{0}")]
    Invalid(String),
    /// The scene does not fit on the adapter.
    #[error("the scene needs more than the {} MiB that this adapter can address", limit >> 20)]
    #[non_exhaustive]
    SceneTooLarge {
        /// The most that fits, in bytes.
        limit: u64,
    },
    /// The device was lost, or ran out of memory. A new renderer may work.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Refuses a size that is empty or larger than `most`. `unit` is for the message.
pub(crate) fn checked_size(unit: &str, size: UVec2, most: UVec2) -> Result<UVec2, RenderError> {
    if size.min_element() == 0 || size.cmpgt(most).any() {
        let message = format!("{}x{} {unit} is not between 1x1 and {}x{}", size.x, size.y, most.x, most.y);
        return Err(RenderError::Invalid(message));
    }
    Ok(size)
}
