//! Curves as SVG's own animation elements, which need no script.

use super::markup::{Element, number, numbers};
use super::packing::packed;
use crate::export::bake::{Curve, Motion, Steps, decimal};
use crate::model::scene::time::TICKS_PER_SECOND;

/// Keys, each with its time in ticks.
pub(super) type Keys = Vec<(f64, String)>;

pub(super) fn keys(curve: &Curve, write: impl Fn(&[f64]) -> String) -> Keys {
    curve.keys().iter().map(|key| (key.tick, write(&key.values))).collect()
}

pub(super) fn plain_keys(curve: &Curve) -> Keys {
    keys(curve, |values| numbers(values, curve.decimals()))
}

/// What plays the picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Viewer {
    /// Anything that shows SVG.
    Any,
    /// Our page, whose script can unpack keys.
    Player,
}

pub(super) struct Animator {
    pub viewer: Viewer,
    /// Of one round of the loop.
    pub ticks: u32,
}

impl Animator {
    /// `None` if the value never changes.
    fn timing(&self, mut keys: Keys, is_discrete: bool) -> Option<String> {
        let (_, first) = keys.first()?.clone();
        if keys.iter().all(|(_, value)| *value == first) {
            return None;
        }
        let length = f64::from(self.ticks);
        if keys[0].0 > 0.0 {
            keys.insert(0, (0.0, first));
        }
        if !is_discrete {
            keys.push((length, keys.last()?.1.clone()));
        }
        // Enough to place a key within a twentieth of a tick.
        let decimals = libm::log10(length * 10.0).ceil() as usize;
        let (times, values): (Vec<_>, Vec<_>) =
            keys.into_iter().map(|(tick, value)| (number(tick / length, decimals), value)).unzip();
        let mode = if is_discrete { r#" calcMode="discrete""# } else { "" };
        let seconds = decimal(length / f64::from(TICKS_PER_SECOND), 5);
        let packed = if self.viewer == Viewer::Player { packed(&times, &values) } else { None };
        let keys = match packed {
            Some(packed) => format!(r#"data-keys="{packed}""#),
            None => format!(r#"keyTimes="{}" values="{}""#, times.join(";"), values.join(";")),
        };
        Some(format!(r#"dur="{seconds}s" repeatCount="indefinite"{mode} {keys}"#))
    }

    /// Gives an element an attribute, unless that always has its `default` value.
    pub fn animate(&self, element: &mut Element, attribute: &str, keys: Keys, default: &str) {
        self.set(element, attribute, keys, default, false);
    }

    /// An attribute that jumps from each value to the next.
    pub fn switch(&self, element: &mut Element, attribute: &str, keys: Keys) {
        self.set(element, attribute, keys, "", true);
    }

    fn set(&self, element: &mut Element, attribute: &str, keys: Keys, default: &str, is_discrete: bool) {
        if let Some((_, first)) = keys.first().filter(|(_, first)| first != default) {
            element.set(attribute, first);
        }
        if let Some(timing) = self.timing(keys, is_discrete) {
            element.add(&format!(r#"<animate attributeName="{attribute}" {timing}/>"#));
        }
    }

    pub fn shown(&self, content: String, shown: &Steps<bool>) -> String {
        let keys: Keys = shown
            .keys()
            .map(|(tick, is_shown)| (tick, if is_shown { "inline" } else { "none" }.into()))
            .collect();
        if matches!(&keys[..], [(_, only)] if only == "inline") {
            return content;
        }
        let mut group = Element::new("g");
        self.set(&mut group, "display", keys, "inline", true);
        group.add(&content);
        group.finish()
    }

    /// `neutral` is the value at which this kind of transform does nothing.
    pub fn transformed(&self, content: String, kind: &str, keys: Keys, neutral: &str) -> String {
        if keys.iter().all(|(_, value)| value == neutral) {
            return content;
        }
        let mut group = Element::new("g");
        group.set("transform", &format!("{kind}({})", keys[0].1));
        if let Some(timing) = self.timing(keys, false) {
            group.add(&format!(r#"<animateTransform attributeName="transform" type="{kind}" {timing}/>"#));
        }
        group.add(&content);
        group.finish()
    }

    pub fn moved(&self, content: String, Motion { position, rotation, skew, scale, .. }: &Motion) -> String {
        // A skew turns Y. SVG's shears it, which makes it longer.
        let shortening =
            keys(skew, |degrees| numbers(&[1.0, libm::cos(degrees[0].to_radians())], scale.decimals()));
        let shear = keys(skew, |degrees| number(-degrees[0], skew.decimals()));
        let inside_out = [
            ("scale", plain_keys(scale), "1 1"),
            ("scale", shortening, "1 1"),
            ("skewX", shear, "0"),
            ("rotate", plain_keys(rotation), "0"),
            ("translate", plain_keys(position), "0 0"),
        ];
        inside_out
            .into_iter()
            .fold(content, |content, (kind, keys, neutral)| self.transformed(content, kind, keys, neutral))
    }
}
