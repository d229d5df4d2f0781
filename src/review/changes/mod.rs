//! How two versions of an asset differ in meaning. Layout, key order and the spelling of numbers don't count.

mod change;
mod json;
mod played;
mod prop;
mod replay;
mod scene;
mod skit;

use std::path::Path;

use change::What;
pub(crate) use change::{Change, code, of_one_step};
pub(crate) use replay::side_by_side;
use serde_json::{Value, json};

use crate::base::kind::FileKind;
use crate::json::Document;
use crate::model::prop::Prop;
use crate::model::rig::Figure;
use crate::model::scene::{Assets, Scene};
use crate::skit::Skit;
use crate::sources::Roots;

/// One version of a file.
pub(crate) struct Version {
    /// `Null` if the file is not JSON.
    json: Value,
    text: String,
    pub model: Model,
}

pub(crate) enum Model {
    Prop(Prop),
    Scene(Scene),
    Figure(Figure),
    /// A file that is compared as plain JSON.
    Other,
    /// With the cause.
    Unusable(String),
}

impl Version {
    /// `assets` is asked for only if it is a scene or a figure.
    pub fn read(document: &Document, kind: FileKind, assets: impl FnOnce() -> Assets) -> Self {
        let label = Path::new("");
        let json = document.to_value();
        let model = match kind {
            FileKind::Prop => {
                document.read(crate::model::prop::read).usable(label).map(|(file, _)| Model::Prop(file.prop))
            }
            FileKind::Scene => {
                Scene::read(document, assets()).usable(label).map(|(scene, _)| Model::Scene(scene))
            }
            FileKind::Figure => Figure::read_dressed(document, &mut assets())
                .usable(label)
                .map(|(figure, _)| Model::Figure(figure)),
            _ => document.read(|_, _| Ok(Model::Other)).usable(label).map(|(model, _)| model),
        };
        let model =
            model.unwrap_or_else(|error| Model::Unusable(error.to_string().trim_start_matches(':').into()));
        Self { json: json::canonical(json.unwrap_or_default()), text: document.text().into(), model }
    }

    /// `path` is where its files are found from.
    pub fn of_skit(document: &Document, path: &Path, roots: &Roots) -> Self {
        let staged = Skit::read(document, path, roots)
            .usable(path)
            .and_then(|(skit, found)| skit.into_staged(&found, path));
        let model = match staged {
            Ok(staged) => Model::Scene(staged.scene),
            Err(error) => {
                Model::Unusable(error.about(Path::new("")).to_string().trim_start_matches(':').into())
            }
        };
        Self { json: Value::Null, text: document.text().into(), model }
    }

    /// For bytes that are not even text.
    pub fn unusable(cause: String) -> Self {
        Self { json: Value::Null, text: cause.clone(), model: Model::Unusable(cause) }
    }
}

#[derive(Default)]
pub(crate) struct Differences {
    pub changes: Vec<Change>,
    /// For a scene, the first tick whose events differ.
    pub first_tick: Option<u32>,
}

pub(crate) fn between(old: &Version, new: &Version) -> Differences {
    let mut found = Differences::default();
    let changes = &mut found.changes;
    let is_usable = |version: &Version| json!(!matches!(version.model, Model::Unusable(_)));
    let readability =
        |message| Change::new(What::Other, None, Some("readable"), is_usable(old), is_usable(new), message);
    match (&old.model, &new.model) {
        (Model::Prop(before), Model::Prop(after)) => {
            prop::compare((before, &old.json), (after, &new.json), changes)
        }
        (Model::Scene(before), Model::Scene(after)) => {
            if after.contents().source.is_some() {
                skit::compare([&old.text, &new.text], [before, after], changes);
            } else {
                scene::compare(&old.json, &new.json, changes);
            }
            let [before, after] = [before, after].map(played::Played::of);
            let mut difference = played::first_difference_in_play(&before, &after);
            // If the scene itself is the same, nothing else would tell that a file which it uses has changed it.
            if difference.is_none() && changes.is_empty() {
                difference = played::difference_at_end(&before, &after);
            }
            if let Some((tick, change)) = difference {
                found.first_tick = Some(tick);
                changes.push(change);
            }
        }
        (Model::Figure(before), Model::Figure(after)) => {
            json::compare(&figure_json(before, &old.json), &figure_json(after, &new.json), "", changes);
        }
        (Model::Unusable(_), Model::Unusable(_)) if old.text == new.text => {}
        (_, Model::Unusable(cause)) => {
            changes.push(readability(format!("it can't be read: {}", code(cause))))
        }
        (Model::Unusable(_), _) => changes.push(readability("it can be read again".into())),
        _ => json::compare(&old.json, &new.json, "", changes),
    }
    found
}

/// How two versions of a project's settings differ.
pub(crate) fn in_settings(old: Value, new: Value) -> Vec<Change> {
    let mut changes = Vec::new();
    json::compare(&json::canonical(old), &json::canonical(new), "", &mut changes);
    changes
}

/// An asset that searches have begun or ceased to pass over.
pub(crate) fn in_search(asset: &str, is_ignored: bool) -> Change {
    let message = format!("{} is {} ignored", code(asset), if is_ignored { "now" } else { "no longer" });
    Change::new(What::Other, Some(asset), Some("ignored"), json!(!is_ignored), json!(is_ignored), message)
}

/// How two texts of a prop differ.
pub(crate) fn in_prop(old: &Document, new: &Document) -> Vec<Change> {
    let [old, new] = [old, new].map(|document| Version::read(document, FileKind::Prop, Assets::default));
    between(&old, &new).changes
}

/// How two texts of a scene differ. Neither is played.
pub(crate) fn in_scene(old: &Document, new: &Document) -> Vec<Change> {
    let [old, new] = [old, new].map(|document| json::canonical(document.to_value().unwrap_or_default()));
    let mut changes = Vec::new();
    scene::compare(&old, &new, &mut changes);
    changes
}

/// With every length, whether the file gives it or not.
fn figure_json(figure: &Figure, written: &Value) -> Value {
    let mut json = json::without(written, &["version", "proportions", "color"]);
    for (key, length) in figure.clone().lengths() {
        json[key] = json::canonical(json!(*length));
    }
    json["color"] = json!(figure.color.map(|color| color.to_string()));
    json
}
