//! The `[preview]` and `[[import]]` tables. What is `None` is left to the command's default.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use toml::de::DeTable;

use super::values::{self, Fault, entries, unknown_key};
use crate::base::geometry::Vec2;
use crate::base::words::keywords;
use crate::json::limits;
use crate::model::prop::{Hand, Material, Preset, Size};
use crate::model::rig::{Carrying, Facing, Framing, Sweep};

keywords! {
    pub(crate) enum Mirror {
        X = "x",
        Y = "y",
        /// Left to right, if the art could otherwise only be held the wrong way round.
        Auto = "auto",
        Never = "none",
    }
}

keywords! {
    pub(crate) enum Tracing {
        Pixels = "pixels",
        Smooth = "smooth",
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PreviewSettings {
    pub pose: Option<Carrying>,
    pub sweep: Option<Sweep>,
    pub hand: Option<Hand>,
    pub facing: Option<Facing>,
    pub frame: Option<Framing>,
    pub target: Option<Vec2>,
    pub size: Option<u32>,
}

impl PreviewSettings {
    pub(super) fn read(table: &DeTable<'_>) -> Result<Self, Fault> {
        const KEYS: [&str; 7] = ["pose", "sweep", "hand", "facing", "frame", "target", "size"];
        let mut settings = Self::default();
        for (key, span, value) in entries(table) {
            match key {
                "pose" => settings.pose = Some(values::word(value, "pose")?),
                "sweep" => settings.sweep = Some(values::word(value, "sweep")?),
                "hand" => settings.hand = Some(values::word(value, "hand")?),
                "facing" => settings.facing = Some(values::word(value, "facing")?),
                "frame" => settings.frame = Some(values::word(value, "frame")?),
                "target" => settings.target = Some(values::point(value)?),
                "size" => {
                    let side = Some(values::positive(value)? as u32)
                        .filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
                    settings.size = Some(side.ok_or_else(|| values::expected(value, "from 1 to 8,192"))?);
                }
                _ => return Err(unknown_key(key, span, &KEYS)),
            }
        }
        Ok(settings)
    }

    /// These, with `fallback` for what they leave open.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            pose: self.pose.or(fallback.pose),
            sweep: self.sweep.or(fallback.sweep),
            hand: self.hand.or(fallback.hand),
            facing: self.facing.or(fallback.facing),
            frame: self.frame.or(fallback.frame),
            // A pose that is asked for outright wins over a target.
            target: if self.pose.is_some() { self.target } else { self.target.or(fallback.target) },
            size: self.size.or(fallback.size),
        }
    }
}

/// How a sheet is cut into sprites.
#[derive(Clone, Debug)]
pub(crate) enum Split {
    Islands,
    /// The width and height of a cell.
    Grid([u32; 2]),
    Atlas(PathBuf),
}

impl Split {
    pub fn parse(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| *side > 0);
        let cell =
            text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
        match cell {
            Some(cell) => Ok(Self::Grid(cell)),
            None if text.eq_ignore_ascii_case("islands") => Ok(Self::Islands),
            None if Path::new(text).extension().is_some() => Ok(Self::Atlas(text.into())),
            None => {
                Err("give `islands`, a cell's size such as 32x32, or an atlas's .json or .xml file".into())
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ImportSettings {
    pub size: Option<Size>,
    pub scale: Option<f64>,
    pub split: Option<Split>,
    pub metadata: Map<String, Value>,
    pub tolerance: Option<f64>,
    pub drop_background: Option<bool>,
    pub upright: Option<bool>,
    pub stand: Option<bool>,
    pub rotate: Option<f64>,
    pub mirror: Option<Mirror>,
    pub select: Option<Vec<String>>,
    pub trace: Option<Tracing>,
    pub preset: Option<Preset>,
    pub fit: Option<bool>,
    pub material: Option<Material>,
}

impl ImportSettings {
    /// The caller reads `files` and `to`, and finds an atlas.
    pub(super) fn read(table: &DeTable<'_>) -> Result<Self, Fault> {
        const KEYS: [&str; 17] = [
            "files",
            "to",
            "size",
            "scale",
            "split",
            "metadata",
            "tolerance",
            "drop_background",
            "upright",
            "stand",
            "rotate",
            "mirror",
            "select",
            "trace",
            "preset",
            "fit",
            "material",
        ];
        let mut settings = Self::default();
        for (key, span, value) in entries(table) {
            match key {
                "files" | "to" => {}
                "scale" if table.contains_key("size") => {
                    return Err(Fault::at(span, "give either \"size\" or \"scale\"".into()));
                }
                "scale" => settings.scale = Some(values::positive(value)?),
                "split" => {
                    let split = Split::parse(values::text(value)?);
                    settings.split = Some(split.map_err(|cause| Fault::at(value.span(), cause))?);
                }
                "metadata" => {
                    for (key, span, value) in entries(values::table(value)?) {
                        if key == "import" {
                            return Err(Fault::at(span, "\"import\" is where a prop records its art".into()));
                        }
                        settings.metadata.insert(key.into(), values::json(value)?);
                    }
                }
                "size" => settings.size = Some(values::size(value)?),
                "tolerance" => settings.tolerance = Some(values::positive(value)?),
                "drop_background" | "drop-background" => {
                    settings.drop_background = Some(values::flag(value)?)
                }
                "upright" => settings.upright = Some(values::flag(value)?),
                "stand" => settings.stand = Some(values::flag(value)?),
                "rotate" => settings.rotate = Some(values::number(value)?),
                "mirror" if value.get_ref().is_bool() => {
                    settings.mirror = Some(if values::flag(value)? { Mirror::X } else { Mirror::Never })
                }
                "mirror" => settings.mirror = Some(values::word(value, "way to mirror")?),
                "select" => settings.select = Some(values::names(value)?),
                "trace" => settings.trace = Some(values::word(value, "way to trace")?),
                "preset" => settings.preset = Some(values::word(value, "preset")?),
                "fit" => settings.fit = Some(values::flag(value)?),
                "material" => settings.material = Some(values::word(value, "material")?),
                _ => return Err(unknown_key(key, span, &KEYS)),
            }
        }
        Ok(settings)
    }

    /// These, with `fallback` for what they leave open.
    pub fn or(self, fallback: Self) -> Self {
        let is_turned = self.upright == Some(true) || self.stand == Some(true);
        let mut metadata = fallback.metadata;
        metadata.extend(self.metadata);
        Self {
            size: if self.scale.is_some() { self.size } else { self.size.or(fallback.size) },
            scale: if self.size.is_some() { self.scale } else { self.scale.or(fallback.scale) },
            split: self.split.or(fallback.split),
            metadata,
            tolerance: self.tolerance.or(fallback.tolerance),
            drop_background: self.drop_background.or(fallback.drop_background),
            upright: if is_turned { self.upright } else { self.upright.or(fallback.upright) },
            stand: if is_turned { self.stand } else { self.stand.or(fallback.stand) },
            rotate: self.rotate.or(fallback.rotate),
            mirror: self.mirror.or(fallback.mirror),
            select: self.select.or(fallback.select),
            trace: self.trace.or(fallback.trace),
            preset: self.preset.or(fallback.preset),
            fit: self.fit.or(fallback.fit),
            material: self.material.or(fallback.material),
        }
    }
}
