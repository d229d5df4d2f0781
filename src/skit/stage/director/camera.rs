//! The director's shots.

use serde_json::{Value, json};

use super::{Director, Trial};
use crate::json::Span;
use crate::skit::script::{Shot, Who, Written};
use crate::skit::sheet::List;
use crate::skit::stage::floor::Floor;

impl Director<'_> {
    /// A shot takes the place of one that would begin with it.
    pub(super) fn cut(&mut self, span: &Span, view: Value) {
        let shot = self.cued(&view);
        match self
            .sheet
            .last(List::Camera)
            .filter(|last| last["at"] == shot["at"] && last["when"] == shot["when"])
        {
            Some(last) => *last = shot,
            None => _ = self.sheet.push(List::Camera, Written::at(span.clone(), shot)),
        }
    }

    pub(super) fn view_of(&self, shot: &Shot) -> Value {
        let ids = |members: &[Who]| Vec::from_iter(members.iter().map(|who| &self.script[*who].id));
        match shot {
            Shot::Close(who) => json!({"follow": ids(&[*who]), "framing": "close"}),
            Shot::Show(members) => json!({"follow": ids(members)}),
            Shot::Wide => json!({"framing": "wide"}),
            Shot::Automatic => json!({"follow": "auto"}),
        }
    }

    /// Whether those who are shown together part too far for that. One who leaves the stage doesn't count.
    pub(super) fn outgrows_shot(&self, trial: &Trial<'_>) -> bool {
        let Some(Shot::Show(members)) = &self.memory.shot else { return false };
        let [before, after] = [&self.rehearsal, &trial.after].map(|it| Floor::new(self.script, it));
        let staying = Vec::from_iter(members.iter().copied().filter(|who| after.is_shown(*who)));
        before.fit_in_a_picture(&staying) && !after.fit_in_a_picture(&staying)
    }

    /// A shot doesn't stay on one who has gone.
    pub(super) fn release_camera(&mut self, gone: Who) {
        let rest = match &self.memory.shot {
            Some(Shot::Close(subject)) if *subject == gone => Vec::new(),
            Some(Shot::Show(members)) if members.contains(&gone) => {
                members.iter().copied().filter(|who| *who != gone).collect()
            }
            _ => return,
        };
        self.memory.shot = Some(if rest.is_empty() { Shot::Automatic } else { Shot::Show(rest) });
        self.is_camera_lent = true;
    }
}
