//! Telling files apart by their names and places.

use std::path::{Path, PathBuf};

use super::words::keywords;

keywords! {
    pub(crate) enum FileKind {
        Prop = "prop",
        Scene = "scene",
        Skit = "skit",
        Figure = "figure",
        Clip = "clip",
        Theme = "theme",
        Take = "take",
        Edits = "edit list",
        Svg = "SVG",
        Png = "PNG",
    }
}

/// How the name of an edit list ends.
const EDITS_SUFFIX: &str = ".edits.json";

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl FileKind {
    /// The sandbox's own formats.
    pub const ASSETS: &[Self] = &[
        Self::Prop,
        Self::Scene,
        Self::Skit,
        Self::Figure,
        Self::Clip,
        Self::Theme,
        Self::Take,
        Self::Edits,
    ];

    /// Those that `snapshot` records, and so whose baselines `mv` takes along.
    pub const WITH_BASELINES: &[Self] = &[Self::Prop, Self::Scene, Self::Skit, Self::Figure, Self::Clip];

    /// Those that can be exported as a scene of Godot 4.
    pub const EXPORTED_TO_GODOT: &[Self] = &[Self::Prop, Self::Figure, Self::Clip, Self::Scene, Self::Skit];

    /// Whether it is a scene, or is compiled to one.
    pub fn is_played(self) -> bool {
        matches!(self, Self::Scene | Self::Skit)
    }

    /// What a file that is given to be played is taken for.
    pub fn played_at(path: &Path) -> Self {
        Self::of(path).filter(|kind| kind.is_played()).unwrap_or(Self::Scene)
    }

    pub fn is_read_by_godot(self) -> bool {
        matches!(self, Self::Prop | Self::Scene | Self::Figure | Self::Theme)
    }

    /// What a file holds, going by its name.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "prop" => Some(Self::Prop),
            "scene" => Some(Self::Scene),
            "skit" => Some(Self::Skit),
            "stk" => Some(Self::Figure),
            "clip" => Some(Self::Clip),
            "take" => Some(Self::Take),
            "json" if lowercase_name(path).ends_with(EDITS_SUFFIX) => Some(Self::Edits),
            "json" => Some(Self::Theme),
            "svg" | "svgz" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// Like [`FileKind::of`], where most JSON is not a theme. `place` has the links in its folders resolved.
    pub fn of_place(place: &Path) -> Option<Self> {
        let is_theme = || {
            lowercase_name(place).ends_with("theme.json")
                || place.parent().is_some_and(|folder| lowercase_name(folder) == "themes")
        };
        Self::of(place).filter(|kind| *kind != Self::Theme || is_theme())
    }
}

/// The scene that `x.edits.json` is for.
pub(crate) fn scene_of_edits(edits: &Path) -> PathBuf {
    edits.with_extension("").with_extension("scene")
}

pub(crate) fn edits_of_scene(scene: &Path) -> PathBuf {
    scene.with_extension(&EDITS_SUFFIX[1..])
}
