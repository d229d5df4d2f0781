//! Where the text of a scene or an edit list names a file, an object or an anchor.
//!
//! This loads no asset, and looks into entries that the reader would skip, so a scene with other faults
//! keeps its references when a file moves.

use std::collections::{BTreeMap, BTreeSet};

use super::action::ActionKind;
use super::assets::is_path;
use super::parameter::ParameterKind;
use super::role::ObjectRole;
use super::shots::AUTO;
use crate::base::words::Keyword;
use crate::json::{Node, Object};
use crate::model::builtin::Builtin;
use crate::model::prop::Hand;

/// The lists of a scene whose entries may have a `when`, each as what holds it and its key.
pub(super) fn cued_lists(scene: Object<'_>) -> impl Iterator<Item = (Object<'_>, &'static str)> {
    let of_pictures = ["camera", "titles", "fades"].map(|key| (scene, key));
    of_pictures.into_iter().chain(scene.child("sound").map(|sound| (sound, "cues")))
}

/// An object's `id`, as it is written.
type ObjectId = String;
/// A prop's `asset_id`: the name of a built-in one, or a path.
type AssetId = String;
type Props = BTreeSet<ObjectId>;

/// A place that names an anchor, or that leaves a grip to be chosen.
pub(crate) struct AnchorMention<'a> {
    pub holder: Object<'a>,
    pub key: &'static str,
    /// The `asset_id` of each prop that it could be about.
    pub assets: BTreeSet<AssetId>,
}

impl AnchorMention<'_> {
    pub fn id(&self) -> Option<&str> {
        self.holder.text(self.key)
    }

    pub fn is_default_grip(&self) -> bool {
        self.key == "grip" && self.id().is_none()
    }

    pub fn hand(&self) -> Option<Hand> {
        self.holder.get("hand")?.as_keyword()
    }
}

/// An action with its parameters, wherever those stand.
#[derive(Clone, Copy)]
struct WrittenAction<'a> {
    kind: ActionKind,
    params: Object<'a>,
}

impl<'a> WrittenAction<'a> {
    fn of(action: Object<'a>) -> Option<Self> {
        Some(Self {
            kind: action.get("type")?.as_keyword()?,
            params: action.child("params").unwrap_or(action),
        })
    }

    fn equipped(self) -> Option<&'a str> {
        let takes_prop = matches!(self.kind, ActionKind::Equip | ActionKind::Catch);
        if takes_prop { self.params.text("prop_id") } else { None }
    }

    fn receiver(self) -> Option<&'a str> {
        if self.kind == ActionKind::Give { self.params.text("to_id") } else { None }
    }

    /// The clip that it plays, or the recording of its line.
    fn file(self) -> Option<Node<'a>> {
        match self.kind {
            ActionKind::Play => self.params.get("clip").filter(|clip| clip.as_str().is_some_and(is_path)),
            ActionKind::Speak => self.params.get("audio").filter(has_text),
            _ => None,
        }
    }
}

fn has_text(node: &Node<'_>) -> bool {
    node.as_str().is_some_and(|text| !text.is_empty())
}

/// What a figure starts with, and then its queue.
fn own_actions(figure: Object<'_>) -> impl Iterator<Item = WrittenAction<'_>> {
    let holding = figure.child("holding").map(|params| WrittenAction { kind: ActionKind::Equip, params });
    holding.into_iter().chain(figure.children("action_queue").filter_map(WrittenAction::of))
}

/// Each with the figure that it is for.
fn actions_of_rule(rule: Object<'_>) -> impl Iterator<Item = (&str, WrittenAction<'_>)> {
    rule.children("actions").filter_map(|action| action.text("target_id").zip(WrittenAction::of(action)))
}

fn actions_of_scene(scene: Object<'_>) -> impl Iterator<Item = WrittenAction<'_>> {
    let in_rules = scene.children("rules").flat_map(actions_of_rule).map(|(_, action)| action);
    scene.children("objects").flat_map(own_actions).chain(in_rules)
}

fn actions_of_edits(list: Node<'_>) -> Vec<(&str, WrittenAction<'_>)> {
    let mut actions = Vec::new();
    for edit in list.as_array().into_iter().flatten().filter_map(Node::as_object) {
        actions.extend(edit.text("actor").zip(edit.child("action").and_then(WrittenAction::of)));
        actions.extend(edit.child("rule").into_iter().flat_map(actions_of_rule));
    }
    actions
}

fn joint_ends(scene: Object<'_>) -> impl Iterator<Item = Object<'_>> {
    scene.children("joints").flat_map(|joint| ["a", "b"].map(|key| joint.child(key))).flatten()
}

/// The `asset_id` of an object, if that is the path of a file.
fn asset_file(object: Object<'_>) -> Option<Node<'_>> {
    let node = object.get("asset_id")?;
    let written = node.as_str()?;
    let names_file = match object.get("type").and_then(Node::as_keyword) {
        Some(ObjectRole::Stickman) => !written.is_empty(),
        _ => Builtin::parse(written).is_none() && is_path(written),
    };
    names_file.then_some(node)
}

/// The strings that name the props of a figure's `wears` and `skin`.
fn worn_props(figure: Object<'_>) -> impl Iterator<Item = Node<'_>> {
    let wears = figure.elements("wears");
    let skins =
        figure.child("skin").into_iter().flat_map(|skin| skin.distinct_members().map(|member| member.value));
    wears.chain(skins).filter_map(|entry| entry.as_object().map_or(Some(entry), |keys| keys.get("asset_id")))
}

/// Those that are paths.
pub(crate) fn worn_files(figure: Object<'_>) -> impl Iterator<Item = Node<'_>> {
    worn_props(figure).filter(|node| node.as_str().is_some_and(is_path))
}

/// The music of a scene's `sound`, and the files of its cues.
fn sound_files(sound: Object<'_>) -> impl Iterator<Item = Node<'_>> {
    let music = sound.get("music").filter(has_text);
    let cued = sound.children("cues").filter_map(|cue| cue.get("sound"));
    music.into_iter().chain(cued.filter(|sound| sound.as_str().is_some_and(is_path)))
}

/// The strings of a scene that are paths.
pub(crate) fn files(scene: Object<'_>) -> Vec<Node<'_>> {
    let of_actions = actions_of_scene(scene).filter_map(WrittenAction::file);
    let mut files: Vec<_> = scene
        .children("objects")
        .chain(scene.children("scenery"))
        .filter_map(asset_file)
        .chain(of_actions)
        .chain(scene.children("objects").flat_map(worn_files))
        .chain(scene.child("sound").into_iter().flat_map(sound_files))
        .collect();
    files.sort_by_key(|node| node.span().start);
    files
}

/// The parameters of each `speak` in a scene or an edit list.
pub(crate) fn speeches(root: Node<'_>) -> Vec<Object<'_>> {
    let in_edits = actions_of_edits(root).into_iter().map(|(_, action)| action);
    let actions = root.as_object().into_iter().flat_map(actions_of_scene).chain(in_edits);
    actions.filter(|action| action.kind == ActionKind::Speak).map(|action| action.params).collect()
}

/// The strings of an edit list that are paths.
pub(crate) fn files_in_edits(list: Node<'_>) -> Vec<Node<'_>> {
    actions_of_edits(list).into_iter().filter_map(|(_, action)| action.file()).collect()
}

/// Gathers the strings that refer to objects by their IDs.
#[derive(Default)]
struct ObjectMentions<'a>(Vec<Node<'a>>);

impl<'a> ObjectMentions<'a> {
    const PARTIES: [&'static str; 3] = ["source_id", "target_id", "actor_id"];

    fn under(&mut self, holder: Option<Object<'a>>, keys: &[&str]) {
        self.0.extend(keys.iter().filter_map(|key| holder?.get(key)));
    }

    fn in_action(&mut self, action: Object<'a>) {
        let parameters: BTreeSet<_> = ActionKind::ALL.iter().flat_map(|kind| kind.object_keys()).collect();
        let parameters = Vec::from_iter(parameters);
        self.under(Some(action), &["target_id"]);
        self.under(Some(action), &parameters);
        self.under(action.child("params"), &parameters);
        self.under(action.child("params").unwrap_or(action).child("event"), &Self::PARTIES);
    }

    fn in_rule(&mut self, rule: Object<'a>) {
        self.under(rule.child("trigger"), &Self::PARTIES);
        rule.children("actions").for_each(|action| self.in_action(action));
    }
}

/// The strings of an edit list that refer to objects by their IDs.
pub(crate) fn objects_in_edits(list: Node<'_>) -> Vec<Node<'_>> {
    let mut mentions = ObjectMentions::default();
    for edit in list.as_array().into_iter().flatten().filter_map(Node::as_object) {
        mentions.under(Some(edit), &["actor"]);
        if let Some(action) = edit.child("action") {
            mentions.in_action(action);
        }
        if let Some(rule) = edit.child("rule") {
            mentions.in_rule(rule);
        }
    }
    mentions.0
}

/// The strings of a scene that refer to objects by their IDs.
pub(crate) fn objects(scene: Object<'_>) -> Vec<Node<'_>> {
    let mut mentions = ObjectMentions::default();
    for object in scene.children("objects") {
        mentions.under(Some(object), &["on"]);
        mentions.under(object.child("holding"), &["prop_id"]);
        mentions.under(object.child("mounted_on"), &["prop_id"]);
        object.children("action_queue").for_each(|action| mentions.in_action(action));
    }
    scene.children("rules").for_each(|rule| mentions.in_rule(rule));
    for end in joint_ends(scene) {
        mentions.under(Some(end), &["object_id"]);
    }
    for expectation in scene.children("expect") {
        mentions.under(Some(expectation), &["object", "holding", "inside", "on"]);
        mentions.under(expectation.child("when"), &ObjectMentions::PARTIES);
        mentions.under(expectation.child("event"), &ObjectMentions::PARTIES);
        mentions.under(expectation.child("never"), &ObjectMentions::PARTIES);
    }
    for cued in cued_lists(scene).flat_map(|(holder, key)| holder.children(key)) {
        mentions.under(cued.child("when"), &ObjectMentions::PARTIES);
    }
    let mut found = mentions.0;
    for follow in scene.children("camera").filter_map(|shot| shot.get("follow")) {
        found.extend(follow.as_array().into_iter().flatten());
        if follow.as_str().is_some_and(|id| id != AUTO) {
            found.push(follow);
        }
    }
    found
}

pub(crate) fn builtins(scene: Object<'_>) -> BTreeSet<Builtin> {
    let props = scene
        .children("objects")
        .filter(|it| it.get("type").and_then(Node::as_keyword) == Some(ObjectRole::Prop));
    let worn =
        scene.children("objects").flat_map(worn_props).filter_map(|node| Builtin::parse(node.as_str()?));
    props
        .chain(scene.children("scenery"))
        .filter_map(|prop| prop.text("asset_id").map_or(Some(Builtin::Crate), Builtin::parse))
        .chain(worn)
        .collect()
}

/// Which props a scene has, and who could come to hold them.
#[derive(Clone, Default)]
pub(crate) struct Cast {
    /// The `asset_id` of each prop, by its ID.
    assets: BTreeMap<ObjectId, AssetId>,
    /// By figure: what a rule or another figure may put in its hand at any time.
    handed: BTreeMap<ObjectId, Props>,
    /// By figure: all that it ever holds.
    held: BTreeMap<ObjectId, Props>,
}

impl Cast {
    pub fn of(scene: Object<'_>) -> Self {
        let mut cast = Self::default();
        for (figure, action) in scene.children("rules").flat_map(actions_of_rule) {
            cast.handed.entry(figure.into()).or_default().extend(action.equipped().map(String::from));
        }
        let ever_held: Props =
            actions_of_scene(scene).filter_map(WrittenAction::equipped).map(String::from).collect();
        for receiver in actions_of_scene(scene).filter_map(WrittenAction::receiver).collect::<BTreeSet<_>>() {
            cast.handed.insert(receiver.into(), ever_held.clone());
        }
        cast.held = cast.handed.clone();
        for object in scene.children("objects") {
            let Some(id) = object.text("id") else { continue };
            if object.get("type").and_then(Node::as_keyword) == Some(ObjectRole::Prop) {
                let asset = object.text("asset_id").unwrap_or(Builtin::Crate.name());
                cast.assets.entry(id.into()).or_insert_with(|| asset.into());
            } else {
                let equipped = own_actions(object).filter_map(WrittenAction::equipped);
                cast.held.entry(id.into()).or_default().extend(equipped.map(String::from));
            }
        }
        cast
    }

    fn mention<'a, 'p>(
        &self,
        holder: Object<'a>,
        key: &'static str,
        props: impl IntoIterator<Item = &'p str>,
    ) -> AnchorMention<'a> {
        let assets = props.into_iter().filter_map(|prop| self.assets.get(prop).cloned()).collect();
        AnchorMention { holder, key, assets }
    }

    /// `in_hand` is what its figure could be holding.
    fn in_action<'a, 'p>(
        &self,
        action: WrittenAction<'a>,
        in_hand: impl Iterator<Item = &'p str>,
    ) -> Option<AnchorMention<'a>> {
        let anchor =
            action.kind.parameters().iter().find(|it| matches!(it.kind, ParameterKind::Anchor(_)))?;
        Some(match action.equipped() {
            Some(prop) => self.mention(action.params, anchor.key, [prop]),
            None => self.mention(action.params, anchor.key, in_hand),
        })
    }

    fn in_event<'a>(&self, event: Object<'a>) -> AnchorMention<'a> {
        let source = event.text("source_id");
        let actor = event.text("actor_id");
        match (source.filter(|id| self.assets.contains_key(*id)), actor.or(source)) {
            (Some(prop), _) => self.mention(event, "anchor", [prop]),
            (None, Some(figure)) => self.mention(event, "anchor", props_of(&self.held, figure)),
            (None, None) => self.mention(event, "anchor", self.assets.keys().map(String::as_str)),
        }
    }

    /// `scene` is the one that this cast is of.
    pub fn anchors_in_scene<'a>(&self, scene: Object<'a>) -> Vec<AnchorMention<'a>> {
        let mut mentions = Vec::new();
        for object in scene.children("objects") {
            if let Some(mount) = object.child("mounted_on") {
                mentions.push(self.mention(mount, "anchor", mount.text("prop_id")));
            }
            let figure = object.text("id").unwrap_or_default();
            let mut in_hand = None;
            for action in own_actions(object) {
                in_hand = action.equipped().or(in_hand);
                mentions.extend(self.in_action(action, props_of(&self.handed, figure).chain(in_hand)));
            }
        }
        for (figure, action) in scene.children("rules").flat_map(actions_of_rule) {
            // A rule may set off a prop itself.
            mentions.extend(self.in_action(action, props_of(&self.held, figure).chain([figure])));
        }
        let anchored = joint_ends(scene).filter(|end| end.text("anchor").is_some());
        mentions.extend(anchored.map(|end| self.mention(end, "anchor", end.text("object_id"))));
        let events =
            scene.children("expect").filter_map(|entry| entry.child("event").or(entry.child("never")));
        mentions
            .extend(events.filter(|event| event.text("anchor").is_some()).map(|event| self.in_event(event)));
        mentions
    }

    /// In a list of edits to this cast's scene.
    pub fn anchors_in_edits<'a>(&self, list: Node<'a>) -> Vec<AnchorMention<'a>> {
        let actions = actions_of_edits(list);
        let mut held = self.held.clone();
        for (figure, action) in &actions {
            held.entry((*figure).into()).or_default().extend(action.equipped().map(String::from));
        }
        actions
            .iter()
            .filter_map(|(figure, action)| self.in_action(*action, props_of(&held, figure)))
            .collect()
    }
}

fn props_of<'a>(
    by_figure: &'a BTreeMap<ObjectId, Props>,
    figure: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    by_figure.get(figure).into_iter().flatten().map(String::as_str)
}
