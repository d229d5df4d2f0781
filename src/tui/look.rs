//! What the terminal can show, and the theme's colours in those terms.

use std::env;

use ratatui::style::{Color as Shade, Modifier, Style};

use crate::document::words::keywords;
use crate::geometry::Color;
use crate::theme::{self, Theme};

keywords! {
    pub(crate) enum Graphics {
        Auto = "auto",
        Blocks = "blocks",
        Kitty = "kitty",
        Iterm2 = "iterm2",
        Sixel = "sixel",
    }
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
    pub(super) graphics: Graphics,
    pub(super) depth: Depth,
    /// A cell's width and height in pixels, for the protocols that show pixels.
    pub(super) cell: [u16; 2],
}

impl Display {
    /// Goes by the environment alone. A terminal is never asked, because a silent one would have to be waited for.
    pub fn detect(wanted: Graphics, color: bool) -> Self {
        let mut display =
            Self::from_variables(wanted, color, |name| env::var(name).unwrap_or_default().to_lowercase());
        display.measure();
        display
    }

    pub(super) fn from_variables(wanted: Graphics, color: bool, variable: impl Fn(&str) -> String) -> Self {
        let names = ["TERM", "TERM_PROGRAM", "LC_TERMINAL"].map(&variable).join(" ");
        let named = |any: &[&str]| any.iter().any(|name| names.contains(name));
        let graphics = match wanted {
            Graphics::Auto if !color || named(&["tmux", "screen"]) || !variable("ZELLIJ").is_empty() => {
                Graphics::Blocks
            }
            Graphics::Auto if named(&["kitty", "ghostty"]) => Graphics::Kitty,
            Graphics::Auto if named(&["iterm", "wezterm", "mintty"]) => Graphics::Iterm2,
            Graphics::Auto if named(&["foot", "mlterm", "contour", "sixel"]) => Graphics::Sixel,
            Graphics::Auto => Graphics::Blocks,
            chosen => chosen,
        };
        let is_true = matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit")
            || named(&["direct", "kitty", "ghostty", "iterm", "wezterm", "foot"]);
        Self {
            graphics,
            depth: if !color {
                Depth::Mono
            } else if is_true {
                Depth::TrueColor
            } else {
                Depth::Indexed
            },
            cell: [10, 20],
        }
    }

    /// Takes the cell size from the window's, if the terminal reports that.
    pub(super) fn measure(&mut self) {
        let window = crossterm::terminal::window_size().ok().filter(|_| self.graphics != Graphics::Blocks);
        let cell = window.and_then(|window| {
            Some([window.width.checked_div(window.columns)?, window.height.checked_div(window.rows)?])
        });
        self.cell =
            cell.filter(|cell| cell.iter().all(|pixels| (2..=128).contains(pixels))).unwrap_or(self.cell);
    }

    /// How many times as tall as it is wide a cell is.
    pub(super) fn aspect(&self) -> f64 {
        f64::from(self.cell[1]) / f64::from(self.cell[0])
    }
}

impl Depth {
    pub fn shade(self, Color { r, g, b, .. }: Color) -> Shade {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        match self {
            Self::TrueColor => Shade::Rgb(r, g, b),
            Self::Mono => Shade::Reset,
            Self::Indexed => {
                // The nearer of the closest colour in the 6 × 6 × 6 cube and the closest of the 24 greys.
                let level = |value: u8| {
                    (0..6u8).min_by_key(|index| LEVELS[usize::from(*index)].abs_diff(value)).unwrap_or(0)
                };
                let cube = [r, g, b].map(level);
                let grey =
                    (((u16::from(r) + u16::from(g) + u16::from(b)) / 3).saturating_sub(3) / 10).min(23) as u8;
                let error = |to: [u8; 3]| {
                    [r, g, b].iter().zip(to).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
                };
                let use_grey =
                    error([8 + grey * 10; 3]) < error(cube.map(|index| LEVELS[usize::from(index)]));
                Shade::Indexed(if use_grey { 232 + grey } else { 16 + 36 * cube[0] + 6 * cube[1] + cube[2] })
            }
        }
    }
}

/// The styles of one part of the screen.
#[derive(Clone, Copy)]
pub(super) struct Look {
    depth: Depth,
    background: Color,
    pub text: Style,
    pub muted: Style,
    pub border: Style,
    pub accent: Style,
    /// The row or tab that is chosen and has the keys.
    pub selected: Style,
    /// One that is chosen but doesn't.
    pub marked: Style,
    pub error: Style,
    pub warning: Style,
}

impl Look {
    pub fn new(style: &theme::Style, accent: Color, theme: &Theme, depth: Depth) -> Self {
        let background = style.bg_color.opaque();
        let on = |ink: Color, paper: Color| {
            Style::reset().fg(depth.shade(paper.mixed(ink, f64::from(ink.a) / 255.0))).bg(depth.shade(paper))
        };
        let without_color = |modifier| if depth == Depth::Mono { modifier } else { Modifier::empty() };
        let mut look = Self {
            depth,
            background,
            text: on(style.text_color, background),
            muted: on(style.muted_text_color, background).add_modifier(without_color(Modifier::DIM)),
            border: on(style.border_color, background),
            accent: on(accent, background).bold(),
            selected: Style::reset(),
            marked: on(style.text_color, style.surface_color.opaque().mixed(accent, 0.2))
                .add_modifier(without_color(Modifier::UNDERLINED)),
            error: on(theme.stage.missing_color, background).bold(),
            warning: on(theme.mode_colors.direct, background),
        };
        look.selected = look.badge(accent).bold();
        look
    }

    /// Text in a colour.
    pub fn ink(&self, color: Color) -> Style {
        self.text.fg(self.depth.shade(self.background.mixed(color, f64::from(color.a) / 255.0)))
    }

    /// Readable text on a colour.
    pub fn badge(&self, color: Color) -> Style {
        let style = Style::reset().fg(self.depth.shade(color.readable_ink())).bg(self.depth.shade(color));
        if self.depth == Depth::Mono { style.reversed() } else { style }
    }
}
