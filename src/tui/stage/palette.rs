//! The cards of the palette, and how what they stand for is placed.

use super::command::Tool;
use crate::base::geometry::Color;
use crate::editor::stage::placement::Stamp;
use crate::model::builtin::Builtin;
use crate::model::scene::Template;
use crate::model::theme::Theme;

pub(super) struct Palette {
    pub lock_axis: bool,
    /// Whether figures and props stay where the cursor is, and don't drop.
    pub in_mid_air: bool,
    /// The assets that the prop and stickman cards stand for.
    pub prop: String,
    pub figure: String,
}

impl Default for Palette {
    fn default() -> Self {
        Self { lock_axis: false, in_mid_air: false, prop: Builtin::Crate.to_string(), figure: String::new() }
    }
}

impl Palette {
    pub fn stamp(&self, tool: Tool) -> Stamp {
        match tool {
            Tool::Ground => Stamp::Terrain(Template::Ground),
            Tool::Ramp => Stamp::Terrain(Template::Ramp),
            Tool::Step => Stamp::Terrain(Template::Step),
            Tool::Prop => Stamp::Prop(self.prop.clone()),
            Tool::Stickman => Stamp::Stickman(self.figure.clone()),
            Tool::Area => Stamp::Area,
        }
    }
}

impl Tool {
    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::Ground => "▄",
            Self::Ramp => "◢",
            Self::Step => "▂",
            Self::Prop => "■",
            Self::Stickman => "☺",
            Self::Area => "□",
        }
    }

    /// Its badge, and the badge's colour.
    pub(super) fn category(self, theme: &Theme) -> (&'static str, Color) {
        match self {
            Self::Ground | Self::Ramp | Self::Step => ("Terrain", theme.stage.terrain_top_color),
            Self::Prop => ("Props", theme.mode_colors.direct),
            Self::Stickman => ("Cast", theme.mode_colors.edit),
            Self::Area => ("Events", theme.stage.area_color),
        }
    }

    pub(super) fn tooltip(self) -> &'static str {
        match self {
            Self::Ground => "Flat ground. Drag on the stage to lay a row.",
            Self::Ramp => "A slope that figures walk up and down.",
            Self::Step => "A low ledge that figures step onto.",
            Self::Prop => "Click to choose a prop, or drag this one in.",
            Self::Stickman => "Click to choose a figure, or drag this one in.",
            Self::Area => "A place that sets a rule off when it is entered.",
        }
    }
}
