//! What a terminal can show, from the environment, the kernel and any answers that it has given.

use std::io::IsTerminal;

use glam::UVec2;
use termina::{PlatformTerminal, Terminal as _, WindowSize};

use super::Probe;
use super::tmux::Tmux;
use crate::grid::{Colors, Glyphs, GridFormat};

/// The size, the glyphs and the colours that suit standard output. Nothing is sent to it; a [`Probe`] finds out more.
///
/// Where that is no terminal, the size is `COLUMNS` by `LINES`, or else 80 by 24 or in that proportion.
/// On Windows, this also makes the console obey escape sequences.
pub fn detect_format() -> GridFormat {
    Probe::unasked().format()
}

impl Probe {
    /// What is known before the terminal has been asked anything.
    pub(crate) fn unasked() -> Self {
        Self { tmux: Tmux::ask(), window_cell_size: window().and_then(cell_size), ..Self::default() }
    }

    /// Whether its own colours are dark on light.
    pub(crate) fn is_light(&self) -> bool {
        // Some terminals put the numbers of their two colours here.
        let by_variable = || std::env::var("COLORFGBG").is_ok_and(|both| both.ends_with(";7") || both.ends_with(";15"));
        self.has_light_background.unwrap_or_else(by_variable)
    }

    /// The size, the glyphs and the colours that suit standard output, by the environment and these answers.
    pub fn format(&self) -> GridFormat {
        // Until then, the console would print the colours' codes as text. Where there is no console, this fails.
        #[cfg(windows)]
        let _ = anstyle_query::windows::enable_ansi_colors();
        format_for(window(), self)
    }
}

fn window() -> Option<WindowSize> {
    std::io::stdout().is_terminal().then(PlatformTerminal::new)?.ok()?.get_dimensions().ok()
}

/// Whether questions are safe to ask. Some terminals print what they do not know, and GNU screen passes it on.
pub(super) fn can_be_asked() -> bool {
    cfg!(unix) && can_be_asked_in(|name| std::env::var(name).unwrap_or_default())
}

pub(super) fn can_be_asked_in(variable: impl Fn(&str) -> String) -> bool {
    let is_simple =
        ["dumb", "linux"].contains(&variable("TERM").as_str()) || variable("TERM_PROGRAM") == "Apple_Terminal";
    !is_simple && !is_screen(variable)
}

fn is_screen(variable: impl Fn(&str) -> String) -> bool {
    !variable("STY").is_empty() || variable("TERM").starts_with("screen") && variable("TMUX").is_empty()
}

pub(super) fn format_for(window: Option<WindowSize>, probe: &Probe) -> GridFormat {
    format_in(window, probe, |name| std::env::var(name).unwrap_or_default())
}

pub(super) fn format_in(window: Option<WindowSize>, probe: &Probe, variable: impl Fn(&str) -> String) -> GridFormat {
    let number = |name| variable(name).parse().ok().filter(|&number: &u32| number > 0);
    let columns =
        window.map(|window| window.cols.into()).or(number("COLUMNS")).unwrap_or(80).clamp(1, GridFormat::MAX_COLUMNS);
    let rows = window
        .map(|window| window.rows.into())
        .or(number("LINES"))
        .unwrap_or(columns * 3 / 10)
        .clamp(1, GridFormat::MAX_ROWS);
    let colors = colors_in(&variable, probe);
    let mut format =
        GridFormat::new(columns, rows).with_colors(colors).with_glyphs(glyphs_in(&variable, probe, colors));
    // Many terminals report no pixels, and some report nonsense.
    let aspects = [window.and_then(cell_aspect), probe.cell_size.map(|size| size.x as f32 / size.y as f32)];
    format.cell_aspect =
        aspects.into_iter().flatten().find(|aspect| (0.25..=1.0).contains(aspect)).unwrap_or(format.cell_aspect);
    format
}

pub(super) fn cell_size(window: WindowSize) -> Option<UVec2> {
    let [width, height] =
        [window.pixel_width?.checked_div(window.cols)?, window.pixel_height?.checked_div(window.rows)?];
    Some(UVec2::new(width.into(), height.into())).filter(|size| size.min_element() > 0)
}

fn cell_aspect(window: WindowSize) -> Option<f32> {
    let width = f32::from(window.pixel_width?) / f32::from(window.cols);
    let height = f32::from(window.pixel_height?) / f32::from(window.rows);
    Some(width / height)
}

/// Whether the terminal is known to draw octants itself, whatever the font.
fn draws_octants(term: &str) -> bool {
    ["xterm-kitty", "xterm-ghostty"].contains(&term)
}

fn colors_in(variable: impl Fn(&str) -> String, probe: &Probe) -> Colors {
    let term = variable("TERM");
    // GNU screen passes COLORTERM on, though before version 5 it garbles 24-bit colour.
    let is_screen = is_screen(&variable);
    // tmux keeps any colour, and then brings it to those that the terminal outside has.
    let has_said_so = probe.has_true_color && !probe.name.as_ref().is_some_and(|name| name.starts_with("tmux"))
        || probe.tmux.as_ref().is_some_and(|tmux| tmux.has_true_color)
        || probe.mosaics().is_some();
    let claims_true_color = ["truecolor", "24bit"].contains(&variable("COLORTERM").as_str())
        || has_said_so
        || !variable("WT_SESSION").is_empty()
        || draws_octants(&term)
        || ["-direct", "alacritty", "foot", "wezterm"].iter().any(|name| term.contains(name));
    if !variable("NO_COLOR").is_empty() || term == "dumb" {
        Colors::None
    } else if claims_true_color && !is_screen {
        Colors::True
    } else if ["linux", "ansi", "screen"].contains(&term.as_str()) || term.starts_with("vt") {
        Colors::Ansi16
    } else {
        Colors::Ansi256
    }
}

fn glyphs_in(variable: impl Fn(&str) -> String, probe: &Probe, colors: Colors) -> Glyphs {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].map(&variable).into_iter().find(|locale| !locale.is_empty());
    let is_unicode = locale.is_none_or(|locale| locale.to_lowercase().replace('-', "").contains("utf8"));
    match variable("TERM").as_str() {
        _ if !is_unicode || colors == Colors::None => Glyphs::Ascii,
        "linux" => Glyphs::Half,
        _ if let Some(mosaics) = probe.mosaics() => mosaics,
        term if draws_octants(term) => Glyphs::Octants,
        _ => Glyphs::Blocks,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(window: Option<WindowSize>, environment: &str) -> GridFormat {
        let pairs = || environment.split(' ').filter_map(|pair| pair.split_once('='));
        format_in(window, &Probe::default(), |name| {
            pairs().find(|pair| pair.0 == name).map_or("", |pair| pair.1).to_owned()
        })
    }

    #[test]
    fn each_environment_gets_what_is_safe_there() {
        for (environment, glyphs, colors) in [
            ("TERM=xterm-256color", Glyphs::Blocks, Colors::Ansi256),
            ("TERM=xterm-256color COLORTERM=truecolor LANG=en_GB.UTF-8", Glyphs::Blocks, Colors::True),
            ("TERM=xterm-kitty", Glyphs::Octants, Colors::True),
            ("TERM=screen-256color STY=1.pts COLORTERM=truecolor", Glyphs::Blocks, Colors::Ansi256),
            ("TERM=xterm LANG=C", Glyphs::Ascii, Colors::Ansi256),
            ("TERM=xterm-kitty NO_COLOR=1", Glyphs::Ascii, Colors::None),
            ("TERM=linux", Glyphs::Half, Colors::Ansi16),
        ] {
            let format = format(None, environment);
            assert_eq!((format.glyphs, format.colors), (glyphs, colors), "{environment}");
        }
    }

    #[test]
    fn answers_add_to_what_the_environment_says_but_do_not_overrule_the_user() {
        for (name, has_true_color, environment, glyphs, colors) in [
            ("kitty(0.40.1)", false, "", Glyphs::Octants, Colors::True),
            ("kitty(0.35.2)", true, "TERM", Glyphs::Sextants, Colors::True),
            ("VTE(7802)", false, "", Glyphs::Octants, Colors::True),
            ("XTerm(390)", true, "", Glyphs::Blocks, Colors::True),
            ("tmux 3.5a", true, "", Glyphs::Blocks, Colors::Ansi256),
            ("foot(1.21.0)", true, "NO_COLOR", Glyphs::Ascii, Colors::None),
            ("foot(1.21.0)", true, "LANG", Glyphs::Ascii, Colors::True),
        ] {
            let probe = Probe { name: Some(name.to_owned()), has_true_color, ..Probe::default() };
            let format =
                format_in(None, &probe, |name| if name == environment { "xterm-kitty".into() } else { String::new() });
            assert_eq!((format.glyphs, format.colors), (glyphs, colors), "{name} {environment}");
        }
    }

    #[test]
    fn the_window_gives_the_size_and_the_shape_of_a_cell() {
        let window = |width, height| {
            Some(WindowSize { cols: 100, rows: 10, pixel_width: Some(width), pixel_height: Some(height) })
        };
        assert_eq!(format(window(1000, 240), "COLUMNS=40").cell_aspect, 10.0 / 24.0);
        assert_eq!(format(window(0, 0), "COLUMNS=40"), GridFormat::new(100, 10).with_colors(Colors::Ansi256));
        assert_eq!((format(None, "COLUMNS=40").columns, format(None, "COLUMNS=40").rows), (40, 12));
    }
}
