//! What is under the cursor.

use std::path::Path;

use gen_lsp_types::{Contents, Hover};

use super::page::Page;
use super::playing::Note;
use super::portrait;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::export::schema::TextKind;
use crate::json::{Object, limits};
use crate::lsp::reading::names::{self, Name};
use crate::lsp::reading::{Focus, Guide, Spot, View};
use crate::model::builtin::Builtin;
use crate::model::clip::{BundledClip, Clip};
use crate::model::prop::Prop;
use crate::model::scene::ObjectRole;

/// `notes` are those of the present text.
pub(in crate::lsp) fn hover(view: View<'_>, offset: usize, notes: &[Note]) -> Option<Hover> {
    let spot = view.spot(offset);
    let mut hoverer = Hoverer { view, page: Page::new(view.workspace.client.shows_markdown) };
    let has_named_something = hoverer.names(offset) || (spot.focus == Focus::Value && hoverer.asset(&spot));
    if !has_named_something && spot.focus != Focus::Gap {
        hoverer.key(&spot);
    }
    if view.file.kind == FileKind::Prop && matches!(key_of(&spot), Some("prop_name" | "shapes")) {
        hoverer.prop_file(&view.file.place);
    }
    if let Some(note) = notes.iter().rfind(|note| note.span.contains(&offset)) {
        hoverer.page.block(&wrapped(&note.full));
    }
    let is_on_container = spot.focus != Focus::Key && spot.value.node.is_container();
    let range = (!is_on_container).then(|| view.file.text.range(spot.span()));
    Some(Hover { contents: Contents::MarkupContent(hoverer.page.finish()?), range })
}

fn key_of<'a>(spot: &Spot<'a>) -> Option<&'a str> {
    if spot.focus == Focus::Gap { None } else { Some(spot.value.member?.key) }
}

fn wrapped(text: &str) -> Vec<String> {
    const COLUMNS: usize = 72;
    textwrap::wrap(text, COLUMNS).into_iter().map(String::from).collect()
}

struct Hoverer<'a> {
    view: View<'a>,
    page: Page,
}

impl Hoverer<'_> {
    /// Describes the object or the anchors that are named there, and says whether there are any.
    fn names(&mut self, offset: usize) -> bool {
        const MAX_DESCRIBED: usize = 3;
        let mut count = 0;
        for occurrence in names::at(self.view, offset) {
            let is_described = match &occurrence.name {
                Name::Object { id, .. } => {
                    self.view.in_scene(|scene| self.object(scene, id)).flatten().is_some()
                }
                Name::Anchor { prop, id } => self.anchor(prop, id).is_some(),
                Name::Rule { .. } | Name::File(_) => false,
            };
            count += usize::from(is_described);
            if count == MAX_DESCRIBED {
                break;
            }
        }
        count > 0
    }

    fn object(&mut self, scene: Object<'_>, id: &str) -> Option<()> {
        let object = scene.children("objects").find(|object| object.text("id") == Some(id))?;
        let role: ObjectRole = object.get("type")?.as_keyword()?;
        let position =
            object.child("position").and_then(|at| Some([at.get("x")?.as_f64()?, at.get("y")?.as_f64()?]));
        let place = position.map_or(String::new(), |[x, y]| format!(" at ({x}, {y})"));
        self.page.paragraph(format!("{}: {role}{place}", self.page.code(id)));
        if role == ObjectRole::Prop
            && let Some(prop) = self.view.prop(object.text("asset_id").unwrap_or(Builtin::Crate.name()))
        {
            self.portrait(&prop);
        }
        Some(())
    }

    fn anchor(&mut self, file: &Path, id: &str) -> Option<()> {
        let prop = self.view.prop_at(file)?;
        let anchor = prop.anchor(id)?;
        let role = anchor.role;
        let place = portrait::placement(anchor);
        self.page.paragraph(format!("{}: {role} at {place}. {}", self.page.code(id), role.meaning()));
        self.portrait(&prop);
        Some(())
    }

    /// Describes the prop or the clip that a string names, and says whether it names one.
    fn asset(&mut self, spot: &Spot<'_>) -> bool {
        let Some(written) = spot.value.node.as_str() else { return false };
        match spot.value.guide.text_kind() {
            Some(TextKind::File(FileKind::Prop)) => self.view.prop(written).map(|prop| self.portrait(&prop)),
            Some(TextKind::File(FileKind::Clip)) => self.clip(written),
            _ => None,
        }
        .is_some()
    }

    fn clip(&mut self, written: &str) -> Option<()> {
        let View { workspace, file, .. } = self.view;
        let clip = match BundledClip::parse(written) {
            Some(bundled) => Clip::clone(&bundled.clip()),
            None => {
                let path = workspace.locator(file).locate(written);
                workspace.roots.sources.open(FileKind::Clip, &path).ok()?.read(Clip::read).value?
            }
        };
        let name = self.page.code(if clip.name.is_empty() { written } else { &clip.name });
        self.page.paragraph(format!("{name}: a clip of {:.2} s", clip.duration));
        Some(())
    }

    fn prop_file(&mut self, path: &Path) {
        if let Some(prop) = self.view.prop_at(path) {
            self.portrait(&prop);
        }
    }

    fn portrait(&mut self, prop: &Prop) {
        portrait::add(&mut self.page, prop, &self.view.workspace.client);
    }

    /// What the key means, and on its value, what that word means.
    fn key(&mut self, spot: &Spot<'_>) {
        let guide = &spot.value.guide;
        let Some(member) = spot.value.member.filter(|member| !member.key.is_empty()) else { return };
        if spot.focus == Focus::Value
            && let Some(word) = member.value.as_str()
            && let Some(meaning) = guide.meaning_of(word)
        {
            return self.page.paragraph(format!("{}: {meaning}.", self.page.code(word)));
        }
        let facts = self.facts(guide);
        let key = self.page.code(member.key);
        match guide.description() {
            Some(description) => self.page.paragraph(format!("{key}: {description}.")),
            None if facts.is_empty() => {}
            None => self.page.paragraph(key),
        }
        if !facts.is_empty() {
            self.page.paragraph(facts.join(" "));
        }
    }

    /// Sentences on what a value may be.
    fn facts(&self, guide: &Guide) -> Vec<String> {
        let mut facts = Vec::new();
        let words: Vec<_> = guide.words().iter().map(|word| self.page.code(word.text)).collect();
        if words.len() > 1 {
            let lead = if guide.types().next().is_some() { "Such as" } else { "One of" };
            facts.push(format!("{lead} {}.", words.join(", ")));
        }
        if let Some([least, most]) = guide.bounds().filter(|[_, most]| *most < limits::COORDINATE) {
            facts.push(format!("From {least} to {most}."));
        }
        if let Some(default) = guide.default() {
            let text =
                default.as_str().filter(|text| !text.is_empty()).map_or(default.to_string(), String::from);
            facts.push(format!("Default: {}.", self.page.code(&text)));
        }
        facts
    }
}
