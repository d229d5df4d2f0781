//! One prop under review, and what would be written for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::geometry::{Transform, Vec2};
use crate::editor::{Outcome, fresh_revision, refuse};
use crate::import::grips::{self, Layout, Request, Suggestion};
use crate::json::Document;
use crate::model::prop::edit::{self, Change, Values};
use crate::model::prop::size::{PIXELS_PER_CM, visible_length};
use crate::model::prop::{self, Anchor, Preset, Prop};
use crate::model::rig::choose_grip;
use crate::project::Configs;

/// What the reviewer has asked for.
#[derive(Clone, Copy)]
pub(super) struct Wishes {
    /// A suggestion, or `None` for the prop's own grip.
    pub choice: Option<usize>,
    pub is_turned: bool,
    pub is_flipped: bool,
    pub scale: f64,
}

pub(super) struct Case {
    pub path: PathBuf,
    /// As it is on disk.
    pub document: Document,
    saved: Prop,
    pub suggestions: Vec<Suggestion>,
    /// The suggestion that its own grip is about at.
    matching: Option<usize>,
    pub wishes: Wishes,
    /// The file with the wishes carried out, and what it reads as.
    pub wished: Document,
    pub prop: Arc<Prop>,
    pub is_accepted: bool,
    /// Changes with whatever its picture shows.
    pub revision: u64,
}

fn grip_of(prop: &Prop) -> Option<&Anchor> {
    let (grip, _) = choose_grip(prop, None, None).ok()??;
    Some(grip)
}

impl Case {
    /// `None` if the file can't be read, or draws nothing.
    pub fn open(path: &Path, configs: &Configs) -> Option<Self> {
        let document = Document::open(path).ok()?;
        let (saved, _) = Prop::from_document(&document, path).ok()?;
        let suggestions = grips::suggest(&saved, &configs.of(path).ok()?.things_named(&saved, path));
        if suggestions.is_empty() {
            return None;
        }
        let own = grip_of(&saved);
        let choice = if own.is_some() { None } else { Some(0) };
        let wishes = Wishes { choice, is_turned: false, is_flipped: false, scale: 1.0 };
        let mut case = Self {
            path: path.into(),
            matching: own.and_then(|grip| grips::matching(&saved, grip, &suggestions)),
            wished: document.clone(),
            prop: Arc::new(saved.clone()),
            is_accepted: false,
            revision: fresh_revision(),
            document,
            saved,
            suggestions,
            wishes,
        };
        case.wish(wishes).ok()?;
        Some(case)
    }

    pub fn has_grip(&self) -> bool {
        grip_of(&self.saved).is_some()
    }

    /// Of its own grip, or else of the first suggestion. A grip at no suggestion has none.
    pub fn confidence(&self) -> f64 {
        let index = if self.has_grip() { self.matching } else { Some(0) };
        index.map_or(0.0, |index| self.suggestions[index].confidence)
    }

    /// The suggestion that the grip which is shown is at.
    pub fn suggestion(&self) -> Option<&Suggestion> {
        self.suggestions.get(self.wishes.choice.or(self.matching)?)
    }

    /// The choice after the one that is shown. Its own grip comes after the last suggestion.
    pub fn next_choice(&self) -> Option<usize> {
        let next = self.wishes.choice.map_or(0, |index| index + 1);
        let mut onward = (next..self.suggestions.len()).filter(|index| Some(*index) != self.matching);
        onward.next().or(if self.has_grip() { None } else { Some(0) })
    }

    pub fn grip(&self) -> Option<&Anchor> {
        grip_of(&self.prop)
    }

    pub fn length_cm(&self) -> f64 {
        self.prop.length() / PIXELS_PER_CM
    }

    /// The scale at which it is as long as such a thing is.
    pub fn life_scale(&self) -> f64 {
        let suggestion = self.suggestion().unwrap_or(&self.suggestions[0]);
        visible_length(suggestion.length_cm) * PIXELS_PER_CM / self.saved.length()
    }

    /// Nothing changes if the wishes can't be met.
    pub fn wish(&mut self, wishes: Wishes) -> Outcome {
        let read = |document: &Document| document.read(prop::read).usable(&self.path).map(|(file, _)| file);
        let mut wished = self.document.clone();
        if let Some(pick) = wishes.choice {
            let request = Request { pick, ..Preset::Auto.into() };
            let layout = Layout::among(&self.saved, &self.suggestions, request).or_else(refuse)?;
            wished.apply(&edit::change(&wished, &self.saved, &layout.change(true))?.patch);
        }
        let prop = read(&wished)?.prop;
        let Some(Anchor { id, .. }) = grip_of(&prop) else { return refuse("it has no grip") };
        if wishes.is_flipped {
            wished.apply(&edit::change(&wished, &prop, &Change::Flip { id })?.patch);
        }
        if wishes.is_turned {
            let prop = read(&wished)?.prop;
            let rotation_deg = prop.anchor(id).map(|grip| grip.rotation_deg + 180.0);
            let values = Values { rotation_deg, ..Values::default() };
            wished.apply(&edit::change(&wished, &prop, &Change::Set { id, values })?.patch);
        }
        if wishes.scale != 1.0 {
            let scaled = Transform::new(Vec2::ZERO, 0.0, Vec2::ONE * wishes.scale);
            wished.apply(&prop::transform::patch(&wished, &read(&wished)?, &scaled)?);
        }
        self.prop = Arc::new(Prop::from_document(&wished, &self.path)?.0);
        self.wished = wished;
        self.wishes = wishes;
        self.revision = fresh_revision();
        Ok(())
    }
}
