//! Actions, as a program builds them.

use serde_json::{Map, Value, json};

use super::trigger::Trigger;
use crate::base::geometry::{Color, Vec2};
use crate::model::prop::Hand;
use crate::model::rig::{Facing, Mood};
use crate::model::scene::{ActionKind, Pace, Part, SwingStyle, Trajectory};

/// Something for a stickman to do.
///
/// Each constructor takes what its action requires. The other methods set the optional parameters, and are named
/// after the keys in a `.scene` file. An edit is refused if its action has a parameter that it doesn't take.
///
/// ```
/// use stickstage::{Action, Pace, Vec2};
///
/// let hurry = Action::go_to(Vec2 { x: 800.0, y: 0.0 }).pace(Pace::Run);
/// let greet = Action::speak("Hello").duration(1.5).at(4.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Action {
    kind: ActionKind,
    parameters: Map<String, Value>,
    /// What a `wait_for` waits for.
    event: Option<Trigger>,
}

impl Action {
    /// Walks straight to a place.
    pub fn walk_to(target: Vec2) -> Self {
        Self::new(ActionKind::WalkTo).target(target)
    }

    /// Finds a route to a place, jumping and climbing.
    pub fn go_to(target: Vec2) -> Self {
        Self::new(ActionKind::GoTo).target(target)
    }

    /// Finds a route to an object.
    pub fn go_to_object(id: &str) -> Self {
        Self::new(ActionKind::GoTo).object_id(id)
    }

    /// Jumps on the spot, or to its [`target`](Self::target).
    pub fn jump() -> Self {
        Self::new(ActionKind::Jump)
    }

    /// Turns to face one way.
    pub fn face(facing: Facing) -> Self {
        Self::new(ActionKind::Face).with("facing", json!(facing))
    }

    /// Turns to face an object.
    pub fn face_object(id: &str) -> Self {
        Self::new(ActionKind::Face).object_id(id)
    }

    /// Shows a speech bubble.
    pub fn speak(text: &str) -> Self {
        Self::new(ActionKind::Speak).with("text", text)
    }

    /// Stands still.
    pub fn wait(seconds: f64) -> Self {
        Self::new(ActionKind::Wait).duration(seconds)
    }

    /// Stands still until an event happens.
    pub fn wait_for(event: Trigger) -> Self {
        Self { event: Some(event), ..Self::new(ActionKind::WaitFor) }
    }

    /// Plays a built-in clip, or the `.clip` file at this path.
    pub fn play(clip: &str) -> Self {
        Self::new(ActionKind::Play).with("clip", clip)
    }

    /// Goes limp.
    pub fn ragdoll() -> Self {
        Self::new(ActionKind::Ragdoll)
    }

    /// Gets up.
    pub fn recover() -> Self {
        Self::new(ActionKind::Recover)
    }

    /// Walks to a prop and picks it up.
    pub fn equip(prop_id: &str) -> Self {
        Self::new(ActionKind::Equip).with("prop_id", prop_id)
    }

    /// Lets go of the held prop. A scene file calls this `drop`.
    pub fn drop_prop() -> Self {
        Self::new(ActionKind::Drop)
    }

    /// Throws the held prop at a place.
    pub fn throw(target: Vec2) -> Self {
        Self::new(ActionKind::Throw).target(target)
    }

    /// Points the held prop at a place.
    pub fn aim(target: Vec2) -> Self {
        Self::new(ActionKind::Aim).target(target)
    }

    /// Throws the held prop at an object.
    pub fn throw_at(id: &str) -> Self {
        Self::new(ActionKind::Throw).object_id(id)
    }

    /// Points the held prop at an object, and follows it.
    pub fn aim_at(id: &str) -> Self {
        Self::new(ActionKind::Aim).object_id(id)
    }

    /// Sets the held prop down on the ground, or on its [`object_id`](Self::object_id).
    pub fn put() -> Self {
        Self::new(ActionKind::Put)
    }

    /// Waits for a stickman's next strike or throw, and stops it.
    pub fn block(attacker_id: &str) -> Self {
        Self::new(ActionKind::Block).object_id(attacker_id)
    }

    /// Waits for a stickman's next strike or throw, and gets out of its way.
    pub fn dodge(attacker_id: &str) -> Self {
        Self::new(ActionKind::Dodge).object_id(attacker_id)
    }

    /// Fires the held prop's emitter. A scene file calls this `use`.
    pub fn use_prop() -> Self {
        Self::new(ActionKind::Use)
    }

    /// Swings the held prop.
    pub fn swing() -> Self {
        Self::new(ActionKind::Swing)
    }

    /// Hands the held prop to another stickman.
    pub fn give(to_id: &str) -> Self {
        Self::new(ActionKind::Give).with("to_id", to_id)
    }

    /// Waits for a prop to fly, and takes it out of the air.
    pub fn catch(prop_id: &str) -> Self {
        Self::new(ActionKind::Catch).with("prop_id", prop_id)
    }

    /// Sits down on the ground, or on its [`object_id`](Self::object_id).
    pub fn sit() -> Self {
        Self::new(ActionKind::Sit)
    }

    /// Lies down on the ground, or on its [`object_id`](Self::object_id).
    pub fn lie() -> Self {
        Self::new(ActionKind::Lie)
    }

    /// Crouches.
    pub fn crouch() -> Self {
        Self::new(ActionKind::Crouch)
    }

    /// Stands up.
    pub fn stand() -> Self {
        Self::new(ActionKind::Stand)
    }

    /// Changes its mood until the next `emote`. It takes no time, unless it is given a [`duration`](Self::duration).
    pub fn emote(mood: Mood) -> Self {
        Self::new(ActionKind::Emote).mood(mood)
    }

    /// The path of a recording of a `speak`, which by default sets its duration.
    pub fn audio(self, path: &str) -> Self {
        self.with("audio", json!(path))
    }

    /// The mood that a `speak` is said in.
    pub fn mood(self, mood: Mood) -> Self {
        self.with("mood", json!(mood))
    }

    /// A name that its events have as [`action_id`](crate::Event::action_id). For any action.
    pub fn id(self, id: &str) -> Self {
        self.with("id", id)
    }

    /// Where on an object a `throw` or an `aim` goes.
    pub fn part(self, part: Part) -> Self {
        self.with("part", json!(part))
    }

    /// For `throw`.
    pub fn arc(self, arc: Trajectory) -> Self {
        self.with("arc", json!(arc))
    }

    /// For `swing`.
    pub fn style(self, style: SwingStyle) -> Self {
        self.with("style", json!(style))
    }

    /// Lets the queue go on at once. For `speak` and `play`.
    pub fn background(self) -> Self {
        self.with("background", true)
    }

    /// Makes a `speak` last as long as its text takes to read.
    pub fn auto_duration(self) -> Self {
        self.with("duration", "auto")
    }

    /// The scene time in seconds before which it doesn't start. For any action in a queue.
    pub fn at(self, seconds: f64) -> Self {
        self.with("at", seconds)
    }

    /// Seconds. For `speak`, `use_prop`, `play` and `emote`.
    pub fn duration(self, seconds: f64) -> Self {
        self.with("duration", seconds)
    }

    /// Seconds after which a `wait_for`, a `catch`, a `block` or a `dodge` stops waiting, and fails.
    pub fn timeout(self, seconds: f64) -> Self {
        self.with("timeout", seconds)
    }

    /// For `walk_to` and `go_to`.
    pub fn pace(self, pace: Pace) -> Self {
        self.with("pace", json!(pace))
    }

    /// Where a `jump` lands.
    pub fn target(self, target: Vec2) -> Self {
        self.with("target", target.to_json())
    }

    /// What a `swing` or a `play` is aimed at, or what to `sit`, `lie` or `put` on.
    pub fn object_id(self, id: &str) -> Self {
        self.with("object_id", id)
    }

    /// From 0 to 1. For `swing` and `play`.
    pub fn strength(self, strength: f64) -> Self {
        self.with("strength", strength)
    }

    /// The hand that an `equip` uses.
    pub fn hand(self, hand: Hand) -> Self {
        self.with("hand", json!(hand))
    }

    /// The ID of the grip that an `equip` uses.
    pub fn grip(self, anchor_id: &str) -> Self {
        self.with("grip", anchor_id)
    }

    /// The ID of the emitter that a `use_prop` fires.
    pub fn anchor(self, anchor_id: &str) -> Self {
        self.with("anchor", anchor_id)
    }

    /// Makes a rule's `speak` interrupt the running action, instead of speaking over it.
    pub fn stop_current(self) -> Self {
        self.with("stop_current", true)
    }

    /// The name of one of the theme's bubble styles. For `speak`.
    pub fn bubble_style(self, name: &str) -> Self {
        self.with_visual("bubble_style", name)
    }

    /// The name of one of the theme's fonts. For `speak`.
    pub fn font_preset(self, name: &str) -> Self {
        self.with_visual("font_preset", name)
    }

    /// The name of one of the theme's text sizes. For `speak`.
    pub fn size_preset(self, name: &str) -> Self {
        self.with_visual("size_preset", name)
    }

    /// The colour of the text. For `speak`.
    pub fn color(self, color: Color) -> Self {
        self.with_visual("color", &color.to_string())
    }

    fn new(kind: ActionKind) -> Self {
        Self { kind, parameters: Map::new(), event: None }
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(key.into(), value.into());
        self
    }

    fn with_visual(mut self, key: &str, value: &str) -> Self {
        let visual = self.parameters.entry("visual").or_insert_with(|| json!({}));
        visual[key] = value.into();
        self
    }

    /// As an entry of a queue.
    pub(super) fn to_step(&self) -> Result<Value, String> {
        let mut step = Map::from_iter([("type".into(), json!(self.kind))]);
        step.extend(self.checked_parameters()?);
        Ok(step.into())
    }

    /// As one of a rule's actions.
    pub(super) fn to_rule_action(&self, actor: &str) -> Result<Value, String> {
        if self.parameters.contains_key("at") {
            return Err("a rule's action takes no `at`".into());
        }
        let mut parameters = self.checked_parameters()?;
        let mut action = json!({"type": self.kind, "target_id": actor});
        if let Some(id) = parameters.shift_remove("id") {
            action["id"] = id;
        }
        action["params"] = parameters.into();
        Ok(action)
    }

    /// A file's reader forgives a key that it doesn't know. In a program, such a key is a mistake.
    fn checked_parameters(&self) -> Result<Map<String, Value>, String> {
        let is_allowed = |key: &str| ["at", "id"].contains(&key) || self.kind.keys().contains(&key);
        if let Some(key) = self.parameters.keys().find(|key| !is_allowed(key)) {
            return Err(format!("{} takes no `{key}`", self.kind));
        }
        let mut parameters = self.parameters.clone();
        if let Some(event) = &self.event {
            parameters.insert("event".into(), event.to_json()?);
        }
        Ok(parameters)
    }
}
