//! The other files that an exported scene uses, and where they go.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::base::escape::portable;
use crate::fs::checksum;
use crate::fs::paths::{from_here, place_of, resolved};
use crate::model::prop::Prop;
use crate::model::rig::Figure;
use crate::model::scene::Assets;
use crate::model::theme::FontFile;

pub(crate) const HELPER_NAME: &str = "stickstage_attach.gd";
/// Holds what comes from no prop's file.
pub(crate) const SUPPORT_FOLDER: &str = "stickstage";

/// What a file is made from. A path has its links resolved.
#[derive(Clone, PartialEq)]
pub(crate) enum Need {
    Prop(PathBuf),
    Builtin(Arc<Prop>),
    /// `None` is the built-in figure.
    Figure(Option<PathBuf>),
    /// One whose object changes how it looks.
    Dressed(Arc<Figure>),
    Font(FontFile),
    /// The text of a cutscene's sound.
    Sound(Arc<str>),
    Helper,
}

impl Need {
    /// What to call it in a message.
    pub fn label(&self) -> PathBuf {
        match self {
            Self::Prop(place) | Self::Figure(Some(place)) => from_here(place),
            Self::Builtin(prop) => prop.name.to_lowercase().into(),
            Self::Figure(None) => "the built-in figure".into(),
            Self::Dressed(_) => "a figure of a level".into(),
            Self::Font(font) => format!("the font {}", font.family()).into(),
            Self::Sound(_) => "a cutscene's sound".into(),
            Self::Helper => "helper script".into(),
        }
    }
}

/// Where the files of one command go.
pub(crate) struct Layout {
    /// The folder for whatever is not among `outputs`.
    pub folder: PathBuf,
    /// Those of the props and figures that the command was given, by the places of their files.
    pub outputs: BTreeMap<PathBuf, PathBuf>,
}

/// Those of one exported scene. Each method returns a path from that scene's folder.
pub(crate) struct Links<'a> {
    layout: &'a Layout,
    assets: &'a Assets,
    /// The layout's folder mirrors this one.
    project: PathBuf,
    folder: PathBuf,
    /// The exported scene, with its links resolved.
    output: PathBuf,
    /// What has been asked for, by where it goes.
    pub needs: BTreeMap<PathBuf, Need>,
}

impl<'a> Links<'a> {
    /// `output` is the exported scene, and `project` the folder that its assets are named from.
    pub fn new(layout: &'a Layout, assets: &'a Assets, project: PathBuf, output: &Path) -> Self {
        let output = place_of(output);
        let mut folder = output.clone();
        folder.pop();
        Self { layout, assets, project, folder, output, needs: BTreeMap::new() }
    }

    fn link(&mut self, output: PathBuf, need: Need) -> String {
        let place = resolved(&output);
        self.needs.insert(output, need);
        portable(&pathdiff::diff_paths(&place, &self.folder).unwrap_or(place))
    }

    fn support(&self, name: impl AsRef<Path>) -> PathBuf {
        self.layout.folder.join(SUPPORT_FOLDER).join(name)
    }

    /// The path of a file's export under some folder. One that is outside the project loses its way up.
    fn mirrored(&self, place: &Path) -> PathBuf {
        path_down(&self.project, place).with_extension("tscn")
    }

    pub(super) fn prop(&mut self, prop: &Arc<Prop>) -> String {
        let file = self.assets.reference_of(prop).and_then(|reference| self.assets.locate(reference));
        let Some(place) = file.as_deref().map(place_of) else {
            let stem = prop.name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "_");
            let name = format!("{stem}_{}.tscn", prop.material);
            return self.link(self.support(name), Need::Builtin(prop.clone()));
        };
        let given = self.layout.outputs.get(&place).cloned();
        self.link(given.unwrap_or_else(|| self.layout.folder.join(self.mirrored(&place))), Need::Prop(place))
    }

    /// A figure that the command was not given goes apart, so that it can't replace one with other clips.
    pub(super) fn figure(&mut self, reference: Option<&str>) -> String {
        let usable = reference.filter(|reference| self.assets.files().any(|(known, _)| known == *reference));
        let Some(place) = usable.and_then(|reference| self.assets.locate(reference)).as_deref().map(place_of)
        else {
            return self.link(self.support("stickman.tscn"), Need::Figure(None));
        };
        let given = self.layout.outputs.get(&place).cloned();
        let output = given.unwrap_or_else(|| self.support("figures").join(self.mirrored(&place)));
        self.link(output, Need::Figure(Some(place)))
    }

    /// It goes in a folder that is named after the exported scene. `place` is that of its object in the scene's file.
    pub(super) fn dressed(&mut self, figure: &Arc<Figure>, place: usize) -> String {
        let folder = self.support("figures").join(self.output_name().with_extension(""));
        self.link(folder.join(format!("object_{place}.tscn")), Need::Dressed(figure.clone()))
    }

    /// The way to the exported scene from the layout's folder.
    fn output_name(&self) -> PathBuf {
        path_down(&resolved(&Path::new(".").join(&self.layout.folder)), &self.output)
    }

    pub(super) fn font(&mut self, font: &FontFile) -> String {
        let need = Need::Font(font.clone());
        let known = self.needs.iter().find(|(_, known)| **known == need).map(|(output, _)| output.clone());
        let output = known.unwrap_or_else(|| {
            let family: String = font.family().chars().filter(char::is_ascii_alphanumeric).take(40).collect();
            self.support(format!("{}_{}.tres", family.to_lowercase(), &checksum::of(font.bytes())[..8]))
        });
        self.link(output, need)
    }

    /// It is named after the exported scene.
    pub(super) fn sound(&mut self, text: Arc<str>) -> String {
        let name = self.output_name().with_extension("tres");
        self.link(self.support("sounds").join(name), Need::Sound(text))
    }

    pub(super) fn helper(&mut self) -> String {
        self.link(self.support(HELPER_NAME), Need::Helper)
    }
}

/// The way from a folder to a place, without any steps up.
fn path_down(folder: &Path, place: &Path) -> PathBuf {
    let relative = pathdiff::diff_paths(place, folder).unwrap_or_else(|| place.into());
    relative.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}
