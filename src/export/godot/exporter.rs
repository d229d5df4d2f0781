//! From an asset's file to the text of its export.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::cutscene::cutscene;
use super::font::font;
use super::level::level;
use super::links::{Layout, Links, Need};
use super::prop::{helper, prop};
use super::rig::rig;
use super::tscn::Version;
use crate::base::words::keywords;
use crate::check;
use crate::export::leftover::nearest_project;
use crate::film::{Overlay, Rehearsal, aspect};
use crate::fs::checksum::Comment;
use crate::fs::paths::{from_here, place_of};
use crate::json::{Diagnostic, Document};
use crate::model::clip::Clip;
use crate::model::prop::{NO_HULL, Prop};
use crate::model::rig::Figure;
use crate::model::scene::FrameSize;
use crate::model::theme::{Bundled, FontFile, Theme};
use crate::picture::{Clock, Filming, Sequence};
use crate::project::problem::Problem;
use crate::sim::{Player, Until};
use crate::skit;
use crate::sound::Soundtrack;
use crate::sources::Roots;

keywords! {
    /// What a scene becomes.
    pub(crate) enum Form {
        Cutscene = "cutscene",
        Level = "level",
    }
}

pub(crate) enum Subject {
    Prop(PathBuf),
    Builtin(Arc<Prop>),
    /// Without a file, it is the built-in one. Each clip has its name.
    Figure {
        file: Option<PathBuf>,
        clips: Vec<(String, Arc<Clip>)>,
    },
    /// A figure as a scene has it.
    Dressed(Arc<Figure>),
    Scene(PathBuf),
    Font(FontFile),
    /// The text of a cutscene's sound.
    Sound(Arc<str>),
    Helper,
}

impl From<Need> for Subject {
    fn from(need: Need) -> Self {
        match need {
            Need::Prop(place) => Self::Prop(from_here(&place)),
            Need::Builtin(prop) => Self::Builtin(prop),
            Need::Figure(place) => Self::Figure { file: place.as_deref().map(from_here), clips: Vec::new() },
            Need::Dressed(figure) => Self::Dressed(figure),
            Need::Font(font) => Self::Font(font),
            Need::Sound(text) => Self::Sound(text),
            Need::Helper => Self::Helper,
        }
    }
}

impl Subject {
    /// What a scene would ask for to get this, if it is a prop's or a figure's file.
    pub fn need(&self) -> Option<Need> {
        match self {
            Self::Prop(file) => Some(Need::Prop(place_of(file))),
            Self::Figure { file: Some(file), .. } => Some(Need::Figure(Some(place_of(file)))),
            _ => None,
        }
    }

    pub fn has_theme(&self) -> bool {
        matches!(self, Self::Figure { .. } | Self::Scene(_))
    }
}

pub(crate) struct Exported {
    pub text: String,
    pub comment: Comment,
    pub warnings: Vec<Diagnostic>,
    /// The files that it uses, by where they go.
    pub needs: BTreeMap<PathBuf, Need>,
    /// Whether it is a cutscene that the limit has ended.
    pub is_cut_short: bool,
    /// What its sound lacks, and why.
    pub sound_warnings: Vec<String>,
}

impl Exported {
    fn of(text: String, warnings: Vec<Diagnostic>) -> Self {
        Self {
            text,
            comment: Comment::Godot,
            warnings,
            needs: BTreeMap::new(),
            is_cut_short: false,
            sound_warnings: Vec::new(),
        }
    }
}

pub(crate) struct Exporter {
    pub version: Version,
    pub form: Form,
    /// The frame that shots are composed for.
    pub size: FrameSize,
    /// The last tick that a cutscene may have.
    pub limit: Option<u32>,
    pub is_muted: bool,
    pub roots: Roots,
    pub layout: Layout,
}

impl Exporter {
    /// A prop without a hull is refused, unless `is_used` says that a scene has it for scenery.
    pub fn export(
        &self,
        subject: &Subject,
        output: &Path,
        theme: Option<&Theme>,
        is_used: bool,
    ) -> Result<Exported, Problem> {
        let theme = || theme.cloned().unwrap_or_else(|| Bundled::Dark.theme());
        Ok(match subject {
            Subject::Prop(file) => {
                let document = Document::open(file)?;
                let (read, warnings) = Prop::for_use(&document, file)?;
                if !is_used && read.hull().is_none() && read.collider().is_none() {
                    return Err(Problem::refused(file, format!("{NO_HULL}, so it can't be a body")));
                }
                let metadata = document.read(|root, _| {
                    Ok(root.as_object().and_then(|root| root.get("metadata")).map(|it| it.to_value()))
                });
                Exported::of(
                    prop(&read, &metadata.value.flatten().unwrap_or_default(), self.version),
                    warnings,
                )
            }
            Subject::Builtin(builtin) => Exported::of(prop(builtin, &Value::Null, self.version), Vec::new()),
            Subject::Figure { file, clips } => {
                let (figure, warnings) = file
                    .as_deref()
                    .map(|file| Figure::open(file, &self.roots))
                    .transpose()?
                    .unwrap_or_default();
                Exported::of(rig(&figure, clips, &theme()), warnings)
            }
            Subject::Dressed(figure) => Exported::of(rig(figure, &[], &theme()), Vec::new()),
            Subject::Scene(file) => self.export_scene(file, output, &theme())?,
            Subject::Font(file) => Exported::of(font(file), Vec::new()),
            Subject::Sound(text) => Exported::of(text.to_string(), Vec::new()),
            Subject::Helper => {
                Exported { comment: Comment::Script, ..Exported::of(helper(self.version), Vec::new()) }
            }
        })
    }

    fn export_scene(&self, file: &Path, output: &Path, theme: &Theme) -> Result<Exported, Problem> {
        let (scene, mut warnings) = skit::open_scene(file, &self.roots)?;
        warnings.extend(scene.traced(check::missing_glyphs(&scene.contents().document, theme)));
        let start = Player::new(&scene);
        let mut player = start.clone();
        let size = scene.pixels(self.size);
        let is_level = self.form == Form::Level;
        if is_level {
            warnings.extend(scene.traced(super::joints::left_out(&scene)));
        }
        let mut rehearsal = Rehearsal::new(
            &start,
            if is_level { 0 } else { self.limit.unwrap_or(scene.usual_limit()) },
            aspect(size),
        );
        let limit = if is_level { 0 } else { rehearsal.cues.limit };
        player.play(Until::Rest { limit }, |moment| rehearsal.observe(moment.run, theme));
        let wanted = rehearsal.cues.wanted_end(player.run.tick());
        let ends_by_itself = player.is_finished() || scene.contents().presentation.duration.is_some();
        let is_cut_short = !is_level && (wanted > limit || !ends_by_itself);
        let last_tick = wanted.min(limit);
        let film = rehearsal.finish(player, last_tick, theme, Overlay::Hidden);
        let mut sequence = Sequence::of(Filming { film, theme, size, clock: Clock::Hidden }, 0..=last_tick);

        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = if scene.name().trim().is_empty() { &stem } else { scene.name() };
        let mut links = Links::new(&self.layout, &scene.contents().assets, nearest_project(file), output);
        let Soundtrack { track, warnings: sound_warnings } = if is_level || self.is_muted {
            Soundtrack::default()
        } else {
            Soundtrack::of(&sequence).map_err(|too_long| Problem::refused(output, too_long.or_mute()))?
        };
        let text = match self.form {
            Form::Cutscene => cutscene(name, &mut sequence, track.as_ref(), &mut links),
            Form::Level => level(name, &start.run, &mut sequence, &mut links),
        };
        Ok(Exported { needs: links.needs, is_cut_short, sound_warnings, ..Exported::of(text, warnings) })
    }
}
