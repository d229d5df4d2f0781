//! What a run sees of a prop, a figure or a clip, as text for people to read and review.
//!
//! Numbers are exact, since any change could alter a run. Nothing depends on how the file is laid out.

use std::fmt::Write;

use crate::base::geometry::{Vec2, tidy};
use crate::model::clip::Clip;
use crate::model::prop::Prop;
use crate::model::rig::{BoneName, Figure, Mood};
use crate::model::sound::Voice;

/// Adding zero turns -0 into 0.
fn point(at: Vec2) -> String {
    format!("({}, {})", at.x + 0.0, at.y + 0.0)
}

pub(super) fn of_prop(prop: &Prop) -> String {
    let collider = prop.collider().unwrap_or_default();
    let physics = prop.physics(&collider);
    let mut text = format!("material  {}\n", prop.material);
    for (key, _) in prop.fixing.flags().into_iter().filter(|(_, is_set)| *is_set) {
        let _ = writeln!(text, "{key:9} true");
    }
    if !collider.hull.is_empty() {
        let _ = writeln!(text, "mass      {:.3}", tidy(physics.mass));
    }
    let _ = writeln!(text, "friction  {}\nbounce    {}", physics.friction, physics.bounce);
    for (quality, value) in prop.physique.for_another_material().given() {
        let _ = writeln!(text, "{quality:9} {value}");
    }
    text += "\nanchors\n";
    let mut anchors: Vec<_> = prop.anchors.iter().collect();
    anchors.sort_by_key(|anchor| &anchor.id);
    for anchor in anchors {
        let _ = writeln!(
            text,
            "  {}: {} at {}, turned {}°, z {}, hands {}",
            anchor.id,
            anchor.role,
            point(anchor.position),
            anchor.rotation_deg + 0.0,
            anchor.z_index_offset,
            anchor.allowed_hands
        );
        if let Some(emitter) = prop.emitter(&anchor.id) {
            let _ = writeln!(text, "    emits {}", emitter.to_json());
        }
    }
    for (role, ids) in prop.precedence() {
        let _ = writeln!(text, "  order of each {role}: {}", ids.join(", "));
    }
    text += if collider.hull.is_empty() { "\nno hull\n" } else { "\nhull\n" };
    for corner in &collider.hull {
        let _ = writeln!(text, "  {}", point(*corner));
    }
    if let Some(outline) = collider.outline {
        text += "\nconvex parts\n";
        for part in outline.parts {
            let _ = writeln!(text, "  {}", part.into_iter().map(point).collect::<Vec<_>>().join(" "));
        }
    }
    text
}

pub(super) fn of_figure(figure: &Figure) -> String {
    let mut text = String::new();
    for (key, length) in figure.clone().lengths() {
        let _ = writeln!(text, "{key:12} {length}");
    }
    let color = figure.color.map_or("the theme's".into(), |color| color.to_string());
    if figure.voice != Voice::USUAL {
        let _ = writeln!(text, "{:12} {}", "voice", figure.voice);
    }
    if figure.mood != Mood::Neutral {
        let _ = writeln!(text, "{:12} {}", "mood", figure.mood);
    }
    for (key, art) in [("skin", &figure.costume.skin), ("wears", &figure.costume.wears)] {
        for worn in art {
            let _ = writeln!(text, "{key:12} {} on {}", worn.art.name, BoneName::of(worn.bone));
        }
    }
    format!("{text}{:12} {:.2}\n{:12} {color}\n", "height", figure.height(), "color")
}

pub(super) fn of_clip(clip: &Clip) -> String {
    clip.values()
}
