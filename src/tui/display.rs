//! What the terminal can show.

use std::env;
use std::process::{Command, Stdio};

use ratatui::style::Color as Shade;

use crate::base::geometry::Color;
use crate::base::words::keywords;

/// The first version of kitty with the placeholders that pictures are shown through.
const KITTY_WITH_PLACEHOLDERS: [u32; 2] = [0, 28];
/// The first values of `VTE_VERSION` whose terminals draw these characters themselves.
const VTE_WITH_SEXTANTS: u32 = 6200;
const VTE_WITH_OCTANTS: u32 = 7800;
/// The values of a channel in the 6 × 6 × 6 cube of a terminal with 256 colours.
const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
/// The indexes at which that cube starts, and the ramp of greys after it: 8, 18, … 238.
const FIRST_OF_CUBE: u8 = 16;
const FIRST_GREY: u8 = 232;
/// A cell's width and height in pixels, where they are not known or don't matter.
const USUAL_CELL: [u16; 2] = [10, 20];

keywords! {
    pub(crate) enum Graphics {
        Auto = "auto",
        Blocks = "blocks",
        Sextants = "sextants",
        Octants = "octants",
        Kitty = "kitty",
        Iterm2 = "iterm2",
        Sixel = "sixel",
    }
}

/// The characters that a picture is made of where it can't be pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Glyphs {
    Blocks,
    Sextants,
    Octants,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Protocol {
    Kitty,
    Iterm2,
    Sixel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Depth {
    TrueColor,
    Indexed,
    /// No colour at all.
    Mono,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Display {
    pub(super) protocol: Option<Protocol>,
    pub(super) glyphs: Glyphs,
    pub(super) depth: Depth,
    /// A cell's width and height in pixels.
    pub(super) cell: [u16; 2],
}

/// What is known of the terminal.
pub(super) struct TerminalInfo<'a> {
    /// Reads an environment variable. It is in lower case, and empty if it is not set.
    pub variable: &'a dyn Fn(&str) -> String,
    pub cell: Option<[u16; 2]>,
    /// What `kitty --version` prints. It is empty where kitty is not installed, as on the far side of ssh.
    pub kitty_version: &'a dyn Fn() -> String,
}

fn reported_cell() -> Option<[u16; 2]> {
    let window = crossterm::terminal::window_size().ok()?;
    let cell = [window.width.checked_div(window.columns)?, window.height.checked_div(window.rows)?];
    cell.iter().all(|pixels| (2..=128).contains(pixels)).then_some(cell)
}

fn kitty_version() -> String {
    let output = Command::new("kitty").arg("--version").stdin(Stdio::null()).output();
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}

fn is_old_kitty(version: &str) -> bool {
    let numbers = version.split([' ', '.']).skip(1).map_while(|number| number.parse().ok());
    let numbers: Vec<u32> = numbers.take(2).collect();
    numbers.len() == 2 && numbers[..] < KITTY_WITH_PLACEHOLDERS[..]
}

impl Display {
    /// A terminal is never asked, because a silent one would have to be waited for.
    pub fn detect(wanted: Graphics, color: bool) -> Self {
        let variable = |name: &str| env::var(name).unwrap_or_default().to_lowercase();
        let terminal =
            TerminalInfo { variable: &variable, cell: reported_cell(), kitty_version: &kitty_version };
        Self::choose(wanted, color, &terminal)
    }

    pub(super) fn choose(wanted: Graphics, color: bool, terminal: &TerminalInfo<'_>) -> Self {
        let variable = terminal.variable;
        let names = ["TERM", "TERM_PROGRAM", "LC_TERMINAL"].map(variable).join(" ");
        let named = |any: &[&str]| any.iter().any(|name| names.contains(name));
        // What a multiplexer has inherited may be of another terminal than the one that shows it now.
        let is_multiplexed = named(&["tmux", "screen"]) || !variable("ZELLIJ").is_empty();
        let vte = variable("VTE_VERSION").parse().unwrap_or(0);

        let glyphs = match wanted {
            Graphics::Blocks => Glyphs::Blocks,
            Graphics::Sextants => Glyphs::Sextants,
            Graphics::Octants => Glyphs::Octants,
            _ if is_multiplexed => Glyphs::Blocks,
            _ if named(&["ghostty"]) || vte >= VTE_WITH_OCTANTS => Glyphs::Octants,
            _ if named(&["kitty", "wezterm", "foot"]) || vte >= VTE_WITH_SEXTANTS => Glyphs::Sextants,
            _ => Glyphs::Blocks,
        };
        let protocol = match wanted {
            Graphics::Kitty => Some(Protocol::Kitty),
            Graphics::Iterm2 => Some(Protocol::Iterm2),
            Graphics::Sixel => Some(Protocol::Sixel),
            Graphics::Blocks | Graphics::Sextants | Graphics::Octants => None,
            // Without the size of a cell, a picture would not fit its place.
            Graphics::Auto if !color || is_multiplexed || terminal.cell.is_none() => None,
            Graphics::Auto if named(&["kitty"]) && is_old_kitty(&(terminal.kitty_version)()) => None,
            Graphics::Auto if named(&["kitty", "ghostty"]) => Some(Protocol::Kitty),
            Graphics::Auto if named(&["iterm", "wezterm", "mintty"]) => Some(Protocol::Iterm2),
            Graphics::Auto => named(&["foot", "mlterm", "contour", "sixel"]).then_some(Protocol::Sixel),
        };
        let has_true_color = matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit")
            || named(&["direct", "kitty", "ghostty", "iterm", "wezterm", "foot"]);
        let depth = match (color, has_true_color) {
            (false, _) => Depth::Mono,
            (true, true) => Depth::TrueColor,
            (true, false) => Depth::Indexed,
        };
        let cell = if protocol.is_some() { terminal.cell.unwrap_or(USUAL_CELL) } else { USUAL_CELL };
        Self { protocol, glyphs, depth, cell }
    }

    /// Takes the cell size from the window's again, since a change of font changes it.
    pub(super) fn measure(&mut self) {
        if self.protocol.is_some() {
            self.cell = reported_cell().unwrap_or(self.cell);
        }
    }

    /// How many times as tall as it is wide a cell is.
    pub(super) fn aspect(&self) -> f64 {
        let [width, height] = self.cell.map(f64::from);
        height / width
    }
}

impl Depth {
    pub fn shade(self, color: Color) -> Shade {
        match self {
            Self::TrueColor => Shade::Rgb(color.r, color.g, color.b),
            Self::Mono => Shade::Reset,
            Self::Indexed => Shade::Indexed(nearest_index(color)),
        }
    }

    /// A shade that [`Depth::shade`] gave, with a share of black mixed in.
    pub fn dimmed(self, shade: Shade, share: f64) -> Shade {
        let color = match shade {
            Shade::Rgb(r, g, b) => Color { r, g, b, a: 255 },
            Shade::Indexed(index @ FIRST_OF_CUBE..) => color_of_index(index),
            other => return other,
        };
        self.shade(color.mixed(Color::BLACK, share.clamp(0.0, 1.0)))
    }
}

fn color_of_index(index: u8) -> Color {
    let [r, g, b] = match index {
        FIRST_GREY.. => [8 + (index - FIRST_GREY) * 10; 3],
        _ => [36, 6, 1].map(|place| LEVELS[usize::from((index - FIRST_OF_CUBE) / place % 6)]),
    };
    Color { r, g, b, a: 255 }
}

/// The nearer of the closest colour in the cube and the closest of the 24 greys.
fn nearest_index(Color { r, g, b, .. }: Color) -> u8 {
    let level =
        |value: u8| (0..6u8).min_by_key(|index| LEVELS[usize::from(*index)].abs_diff(value)).unwrap_or(0);
    let in_cube = FIRST_OF_CUBE + 36 * level(r) + 6 * level(g) + level(b);
    let brightness = (u16::from(r) + u16::from(g) + u16::from(b)) / 3;
    let grey = FIRST_GREY + (brightness.saturating_sub(3) / 10).min(23) as u8;
    let error = |index: u8| {
        let to = color_of_index(index);
        [r.abs_diff(to.r), g.abs_diff(to.g), b.abs_diff(to.b)]
            .map(|apart| u32::from(apart).pow(2))
            .iter()
            .sum::<u32>()
    };
    if error(grey) < error(in_cube) { grey } else { in_cube }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `variables` are like `TERM=foot COLORTERM=24bit`.
    fn chosen(variables: &str, cell: Option<[u16; 2]>, kitty: &str) -> Display {
        let variable = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|(known, _)| *known == name).map_or(String::new(), |(_, value)| value.into())
        };
        let terminal = TerminalInfo { variable: &variable, cell, kitty_version: &|| kitty.into() };
        Display::choose(Graphics::Auto, !variables.contains("NO_COLOR"), &terminal)
    }

    #[test]
    fn the_display_is_chosen_from_the_environment() {
        for (variables, protocol, glyphs, depth) in [
            ("TERM=xterm-256color", None, Glyphs::Blocks, Depth::Indexed),
            ("TERM=xterm-kitty", Some(Protocol::Kitty), Glyphs::Sextants, Depth::TrueColor),
            ("TERM=xterm-ghostty", Some(Protocol::Kitty), Glyphs::Octants, Depth::TrueColor),
            ("TERM=foot", Some(Protocol::Sixel), Glyphs::Sextants, Depth::TrueColor),
            ("VTE_VERSION=6003", None, Glyphs::Blocks, Depth::Indexed),
            ("VTE_VERSION=7006 COLORTERM=truecolor", None, Glyphs::Sextants, Depth::TrueColor),
            ("VTE_VERSION=7802", None, Glyphs::Octants, Depth::Indexed),
            ("TERM=tmux-256color VTE_VERSION=7802", None, Glyphs::Blocks, Depth::Indexed),
            ("TERM_PROGRAM=iterm.app NO_COLOR=1", None, Glyphs::Blocks, Depth::Mono),
        ] {
            let display = chosen(variables, Some([8, 16]), "");
            assert_eq!(
                (display.protocol, display.glyphs, display.depth),
                (protocol, glyphs, depth),
                "{variables}"
            );
        }
    }

    #[test]
    fn a_protocol_that_cannot_work_gives_way_to_characters() {
        assert_eq!(chosen("TERM=mlterm", None, "").protocol, None);
        assert_eq!(chosen("TERM=xterm-kitty", Some([8, 16]), "kitty 0.26.5 created by").protocol, None);
        assert_eq!(chosen("TERM=xterm-kitty", Some([8, 16]), "kitty 0.28.0").protocol, Some(Protocol::Kitty));
    }
}
