//! What the scene of a skit expects, so that `test` can tell whether the script is played as it is written.

use serde_json::{Value, json};

use super::Director;
use crate::json::Span;
use crate::model::scene::Stance;
use crate::skit::book::Purpose;
use crate::skit::layout::Spot;
use crate::skit::script::{Claim, Who, Written};
use crate::skit::sheet::List;
use crate::skit::stage::floor::Floor;

impl Director<'_> {
    pub(super) fn require(&mut self, span: &Span, expectation: Value, purpose: Purpose) {
        self.sheet.push(List::Expect, Written::at(span.clone(), expectation));
        self.book.purposes.push((span.clone(), purpose));
    }

    pub(super) fn expect(&mut self, claim: Claim, span: &Span) {
        let id = |who: Who| &self.script[who].id;
        let floor = Floor::new(self.script, &self.rehearsal);
        let is_lying = |who| floor.body(who).stance() == Stance::Lying;
        let keys = match claim {
            Claim::Holds { figure, thing } => json!({"object": id(figure), "holding": thing.map(id)}),
            Claim::IsOn { member, surface: Some(surface) } => {
                json!({"object": id(member), "on": id(surface)})
            }
            Claim::IsOn { member, surface: None } => {
                json!({"object": id(member), "on": self.ground_under(member, &floor)})
            }
            Claim::IsDown(who) if is_lying(who) => json!({"object": id(who), "stance": "lying"}),
            Claim::IsDown(who) => json!({"object": id(who), "posture": "ragdoll"}),
            Claim::IsUp(who) if is_lying(who) => json!({"object": id(who), "stance": "standing"}),
            Claim::IsUp(who) => json!({"object": id(who), "posture": "animated"}),
        };
        self.require(span, self.cued(&keys), Purpose::Holds(claim, self.rehearsal.gate.action()));
    }

    fn ground_under(&self, who: Who, floor: &Floor<'_>) -> Option<&str> {
        let base = floor.base(who);
        let under = self.setting.layout.terrain_under(Spot { x: base.x, y: base.y, rotation_deg: 0.0 });
        self.setting.floor.as_deref().or(under.map(|(id, _)| id))
    }
}
