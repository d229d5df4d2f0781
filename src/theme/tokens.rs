//! The theme values that stickstage draws with.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::geometry::Color;

#[derive(Clone, Deserialize)]
pub(crate) struct Tokens {
    pub global: Style,
    pub fonts: Fonts,
    pub stage: Stage,
    pub gizmos: Gizmos,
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
}

#[derive(Clone, Deserialize)]
pub(crate) struct FontPreset {
    #[serde(default)]
    pub path: String,
}

#[derive(Clone, Deserialize)]
pub(crate) struct FontSizes {
    pub asset_label: f64,
    pub asset_badge: f64,
}

/// The backdrop of previews and scenes. A figure without a colour of its own has its text colour.
#[derive(Clone, Deserialize)]
pub(crate) struct Stage {
    #[serde(flatten)]
    pub style: Style,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Gizmos {
    pub pivot: Color,
    pub grip: Color,
    pub emitter: Color,
    pub impact: Color,
    pub mount: Color,
    pub custom: Color,
    pub halo: Color,
    pub hull: Color,
}
