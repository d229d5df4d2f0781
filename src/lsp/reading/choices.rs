//! The keys that an object may still be given, and the words and IDs that a string may be.

use std::collections::BTreeSet;

use super::guide::Guide;
use super::names;
use super::spot::Spot;
use super::view::View;
use crate::export::schema::TextKind;
use crate::json::Object;
use crate::model::prop::{Anchor, Role};
use crate::model::scene::ObjectRole;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::lsp) enum Sort {
    Word,
    Id,
    File,
    Folder,
}

pub(in crate::lsp) struct Choice {
    /// Without quotes or escapes.
    pub text: String,
    pub sort: Sort,
    pub detail: Option<String>,
}

/// Those that it must have come first. `typed` is the position of a member that doesn't count, as it is being typed.
pub(in crate::lsp) fn keys(object: Object<'_>, guide: &Guide, typed: Option<usize>) -> Vec<&'static str> {
    let others = object.members().filter(|member| Some(member.index) != typed);
    let mut taken: BTreeSet<_> = others.map(|member| member.key).collect();
    let alternatives = guide.alternatives();
    if alternatives.iter().any(|key| taken.contains(key)) {
        taken.extend(&alternatives);
    }
    let mut keys: Vec<_> = guide.required_keys().chain(alternatives).chain(guide.keys()).collect();
    keys.retain(|key| taken.insert(key));
    keys
}

/// Apart from paths, which depend on what has been typed.
pub(in crate::lsp) fn strings(view: View<'_>, spot: &Spot<'_>, guide: &Guide) -> Vec<Choice> {
    let words = guide.words().into_iter().map(|word| Choice {
        text: word.text.into(),
        sort: Sort::Word,
        detail: word.meaning.map(String::from),
    });
    let ids = match guide.text_kind() {
        Some(TextKind::Object(types)) => view.in_scene(|scene| objects(scene, &types)).unwrap_or_default(),
        Some(TextKind::Anchor(role)) => anchors(view, spot, role),
        Some(TextKind::Rule) => rules(view),
        Some(TextKind::Joint) => view.in_scene(joints).unwrap_or_default(),
        Some(TextKind::File(_) | TextKind::Font | TextKind::Sound | TextKind::Color) | None => Vec::new(),
    };
    let mut seen = BTreeSet::new();
    ids.into_iter().chain(words).filter(|choice| seen.insert(choice.text.clone())).collect()
}

fn objects(scene: Object<'_>, types: &[ObjectRole]) -> Vec<Choice> {
    let choice = |object: Object<'_>| {
        let role = object.get("type")?.as_keyword().filter(|role| types.contains(role))?;
        let detail = object.text("asset_id").map_or(role.to_string(), |asset| format!("{role}, {asset}"));
        Some(Choice { text: object.text("id")?.into(), sort: Sort::Id, detail: Some(detail) })
    };
    scene.children("objects").filter_map(choice).collect()
}

fn joints(scene: Object<'_>) -> Vec<Choice> {
    let choice = |joint: Object<'_>| {
        Some(Choice {
            text: joint.text("id")?.into(),
            sort: Sort::Id,
            detail: joint.text("type").map(String::from),
        })
    };
    scene.children("joints").filter_map(choice).collect()
}

fn rules(view: View<'_>) -> Vec<Choice> {
    let choice = |rule: Object<'_>| {
        let event = rule.child("trigger").and_then(|trigger| trigger.text("type"));
        Some(Choice {
            text: rule.text("id")?.into(),
            sort: Sort::Id,
            detail: event.map(|it| format!("on {it}")),
        })
    };
    let own = view.in_scene(|scene| Vec::from_iter(scene.children("rules").filter_map(choice)));
    let added = names::edits(view.root).filter_map(|edit| choice(edit.child("rule")?));
    own.into_iter().flatten().chain(added).collect()
}

/// Those of the props that the action, the mount or the event could be about.
fn anchors(view: View<'_>, spot: &Spot<'_>, role: Option<Role>) -> Vec<Choice> {
    let holder = spot.object().map(|object| object.node.span());
    let mentions = names::anchor_mentions(view);
    let Some(mention) = mentions.iter().find(|mention| Some(mention.holder.node.span()) == holder) else {
        return Vec::new();
    };
    let mut choices = Vec::new();
    for prop in mention.assets.iter().filter_map(|asset| view.prop(asset)) {
        let choice = |anchor: &Anchor| Choice {
            text: anchor.id.clone(),
            sort: Sort::Id,
            detail: Some(format!("{} of {}", anchor.role, prop.name)),
        };
        choices.extend(prop.anchors.iter().filter(|it| role.is_none_or(|role| it.role == role)).map(choice));
    }
    choices
}
