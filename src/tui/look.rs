//! The theme's colours, as styles of the terminal.

use ratatui::style::{Modifier, Style};

use super::display::Depth;
use crate::base::geometry::Color;
use crate::model::theme::{self, Theme};

/// The styles of one part of the screen.
#[derive(Clone, Copy)]
pub(super) struct Look {
    depth: Depth,
    background: Color,
    pub text: Style,
    pub muted: Style,
    pub border: Style,
    /// The border of what has the keys: the theme's border colour over the accent.
    pub focused_border: Style,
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
            Style::reset().fg(depth.shade(over(paper, ink))).bg(depth.shade(paper))
        };
        let without_color = |modifier| if depth == Depth::Mono { modifier } else { Modifier::empty() };
        let mut look = Self {
            depth,
            background,
            text: on(style.text_color, background),
            muted: on(style.muted_text_color, background).add_modifier(without_color(Modifier::DIM)),
            border: on(style.border_color, background),
            focused_border: on(over(accent, style.border_color), background),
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
        self.text.fg(self.depth.shade(over(self.background, color)))
    }

    /// Readable text on a colour.
    pub fn badge(&self, color: Color) -> Style {
        let style = Style::reset().fg(self.depth.shade(color.readable_ink())).bg(self.depth.shade(color));
        if self.depth == Depth::Mono { style.reversed() } else { style }
    }
}

/// What a translucent ink looks like on some paper.
fn over(paper: Color, ink: Color) -> Color {
    paper.mixed(ink, f64::from(ink.a) / 255.0)
}

pub(super) fn bold_if(is_bold: bool, style: Style) -> Style {
    if is_bold { style.bold() } else { style.not_bold() }
}
