//! The effects of a rule: what it does to a prop or a joint.

use serde_json::{Value, json};

use super::draft::set;
use super::fields::{Field, Input, field, form, part};
use super::labels::{MenuLine, effect_line};
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::{Outcome, refuse};
use crate::model::prop::Role;
use crate::model::scene::{EffectKind, MAX_SPEED, Object, Scene};
use crate::tui::context::Context;
use crate::tui::dialog::{Menu, Search};

const SPEED: Input = Input::Number([-MAX_SPEED, MAX_SPEED]);

/// The fields of its form, and what they start as.
fn parameters(kind: EffectKind) -> (Vec<Field>, Value) {
    match kind {
        EffectKind::Push => (
            vec![
                part("X", "velocity", "x", SPEED),
                part("Y", "velocity", "y", SPEED),
                field("Spin", "spin", SPEED),
            ],
            json!({"velocity": {"x": 300, "y": 0}}),
        ),
        EffectKind::Motor => (vec![field("Speed", "speed", SPEED)], json!({"speed": 180})),
        EffectKind::Use => (vec![field("Seconds", "duration", Input::Time)], json!({})),
        EffectKind::Release | EffectKind::Show | EffectKind::Hide => (Vec::new(), json!({})),
    }
}

/// The ID of each thing that it can be done to, with what that is.
fn targets(kind: EffectKind, scene: &Scene) -> Vec<(String, String)> {
    let joints = scene.joints().iter().filter(|joint| match kind {
        EffectKind::Release => true,
        EffectKind::Motor => joint.kind.can_be_driven(),
        _ => false,
    });
    let suits = |object: &&Object| match (object.prop(), kind) {
        (None, _) | (_, EffectKind::Motor) => false,
        (_, EffectKind::Release) => object.fixing().is_fixed,
        (Some(prop), EffectKind::Use) => prop.anchors.iter().any(|anchor| anchor.role == Role::Emitter),
        _ => true,
    };
    let props = scene.objects().iter().filter(suits).map(|object| (object.id.to_string(), "prop".into()));
    joints.map(|joint| (joint.id.to_string(), joint.kind.to_string())).chain(props).collect()
}

impl StageScreen {
    pub(super) fn effect_menu() -> Menu<Self> {
        let mut menu = Menu::new("Act on a thing", "");
        for &kind in EffectKind::ALL {
            let MenuLine { shortcut, label } = effect_line(kind);
            menu =
                menu.item(shortcut, label, move |screen: &mut Self, cx| screen.ask_for_thing(kind, None, cx));
        }
        menu
    }

    /// `replacing` is the place of one of the draft's actions.
    pub(super) fn ask_for_thing(
        &self,
        kind: EffectKind,
        replacing: Option<usize>,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let targets = targets(kind, self.editor.scene());
        if targets.is_empty() {
            return refuse("the scene has nothing that this can be done to; add it in Edit");
        }
        let mut menu = Menu::new(effect_line(kind).label, "").searchable(Search::Always);
        for (id, sort) in targets {
            menu = menu.row(sort, id.clone(), move |screen: &mut Self, cx| {
                screen.fill_in_effect(kind, id.clone(), replacing, cx)
            });
        }
        cx.ask(menu)
    }

    fn fill_in_effect(
        &mut self,
        kind: EffectKind,
        id: String,
        replacing: Option<usize>,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let (fields, defaults) = parameters(kind);
        let written = replacing.zip(self.activity.draft()).map(|(index, draft)| draft.flat_action(index));
        let mut action = written.unwrap_or(defaults);
        action["type"] = json!(kind);
        let keep = move |screen: &mut Self, action: &Value| {
            if let Some(draft) = screen.activity.draft_mut() {
                draft.put_action(replacing, &id, action);
            }
            Ok(())
        };
        if fields.is_empty() {
            return keep(self, &action);
        }
        cx.ask(form(effect_line(kind).label, fields, action.clone(), move |screen, changes| {
            let mut action = action.clone();
            changes.into_iter().for_each(|(key, value)| set(&mut action, key, value));
            keep(screen, &action)
        }))
    }
}
