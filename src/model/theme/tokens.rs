//! The theme values that stickstage draws with.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::base::geometry::Color;
use crate::base::words::{Keyword, keywords};

#[derive(Clone, Deserialize)]
pub(crate) struct Tokens {
    pub global: Style,
    pub fonts: Fonts,
    pub stage: Stage,
    pub gizmos: Gizmos,
    pub mode_colors: ModeColors,
    pub chrome: Chrome,
    pub popups: Popups,
    pub palette: Palette,
    pub grid: Grid,
    pub overlays: Overlays,
    pub widgets: Widgets,
    pub speech_bubbles: SpeechBubbles,
}

/// What every component inherits from `global`.
#[derive(Clone, Deserialize)]
pub(crate) struct Style {
    pub font_preset: String,
    #[serde(default)]
    pub font_path: String,
    pub font_size: f64,
    pub text_color: Color,
    pub muted_text_color: Color,
    pub bg_color: Color,
    pub surface_color: Color,
    pub border_color: Color,
    pub border_width: f64,
    pub corner_radius: f64,
    pub padding: f64,
    pub spacing: f64,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Fonts {
    pub ui_font: String,
    pub emoji_font: String,
    pub presets: BTreeMap<String, FontPreset>,
    pub sizes: FontSizes,
    pub flags: FontFlags,
    pub assignment_badge_radius: f64,
}

#[derive(Clone, Deserialize)]
pub(crate) struct FontFlags {
    pub panel_title_bold: bool,
    pub rule_label_bold: bool,
    pub badge_bold: bool,
    pub action_popup_bold: bool,
    pub action_popup_italic: bool,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Palette {
    #[serde(flatten)]
    pub style: Style,
    /// Screen pixels that a card moves before a click on it becomes a drag.
    pub drag_threshold: f64,
}

#[derive(Clone, Deserialize)]
pub(crate) struct FontPreset {
    #[serde(default)]
    pub path: String,
    #[serde(default)]
    pub label: String,
}

#[derive(Clone, Deserialize)]
pub(crate) struct FontSizes {
    pub asset_label: f64,
    pub asset_badge: f64,
    pub timestamp_badge: f64,
}

/// The backdrop of previews and scenes. A figure without a colour of its own has its text colour.
#[derive(Clone, Deserialize)]
pub(crate) struct Stage {
    #[serde(flatten)]
    pub style: Style,
    pub grid_color: Color,
    pub terrain_color: Color,
    pub terrain_top_color: Color,
    pub area_color: Color,
    pub missing_color: Color,
    pub beam_color: Color,
    pub dot_faces: bool,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Gizmos {
    pub pivot: Color,
    pub grip: Color,
    pub secondary_grip: Color,
    pub emitter: Color,
    pub impact: Color,
    pub mount: Color,
    pub custom: Color,
    pub halo: Color,
    pub hull: Color,
}

#[derive(Clone, Deserialize)]
pub(crate) struct ModeColors {
    pub edit: Color,
    pub direct: Color,
    pub play: Color,
    pub guide: Color,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Chrome {
    pub timestamp_badge: Style,
    pub top_bar: Style,
    pub status_bar: Style,
    pub mode_badge: Style,
    pub tooltip: Style,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Overlays {
    pub style_defaults: Line,
    pub completed_path_alpha: f64,
    pub completed_path_color: Color,
    pub terrain_guide: Guide,
    pub valid: Tint,
    pub same_type: Tint,
    pub invalid: Tint,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Line {
    pub line_width: f64,
    pub dash_length: f64,
    pub dash_gap: f64,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Widgets {
    /// One of them is `medium`.
    pub size_presets: Vec<SizePreset>,
    pub swatches: Vec<Color>,
    pub emoji: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct SizePreset {
    pub id: String,
    pub label: String,
    pub value: f64,
}

#[derive(Clone, Deserialize)]
pub(crate) struct SpeechBubbles {
    /// One of them is `standard`.
    pub styles: BTreeMap<String, BubbleStyle>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct BubbleStyle {
    #[serde(flatten)]
    pub style: Style,
    /// The bubble's fill.
    pub color: Color,
    pub size_preset: String,
    #[serde(default)]
    pub label: String,
    #[serde(default)]
    geometry: String,
}

keywords! {
    pub(crate) enum BubbleShape {
        Rounded = "rounded",
        Burst = "burst",
        Cloud = "cloud",
        Dashed = "dashed",
    }
}

#[derive(Clone, Deserialize)]
pub(crate) struct Tint {
    pub color: Color,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Popups {
    pub dialog: Style,
    pub action_menu: Style,
    pub asset_selector: Selector,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Selector {
    #[serde(flatten)]
    pub style: Style,
    /// How much the screen behind it is dimmed, from 0 to 1.
    pub backdrop_alpha: f64,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Guide {
    #[serde(flatten)]
    pub line: Line,
    pub color: Color,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Grid {
    pub snap_size: f64,
}

impl BubbleStyle {
    pub fn shape(&self) -> BubbleShape {
        BubbleShape::parse(&self.geometry).unwrap_or(BubbleShape::Rounded)
    }
}

impl Tokens {
    /// The bubble style with this ID, or else the standard one.
    pub fn bubble(&self, id: Option<&str>) -> &BubbleStyle {
        let styles = &self.speech_bubbles.styles;
        let named = id.and_then(|id| styles.iter().find(|(name, _)| name.eq_ignore_ascii_case(id.trim())));
        named.map_or(&styles["standard"], |(_, style)| style)
    }

    /// The font size of the first of these presets that exists, or else of the medium one.
    pub fn speech_size(&self, ids: [Option<&str>; 2]) -> f64 {
        let find = |id: &str| {
            self.widgets.size_presets.iter().find(|preset| preset.id.eq_ignore_ascii_case(id.trim()))
        };
        ids.into_iter()
            .flatten()
            .chain(["medium"])
            .find_map(find)
            .map_or(self.global.font_size, |preset| preset.value)
    }
}
