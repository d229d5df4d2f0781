//! The clips that need no file. `stickstage init` writes them out, as examples to copy.

use std::sync::{Arc, LazyLock};

use super::model::Clip;
use crate::base::words::{Keyword, keywords};
use crate::json::Document;
use crate::model::prop::Hand;
use crate::model::rig::PerSide;

macro_rules! bundled {
    ($($variant:ident = $word:literal,)+) => {
        keywords! {
            pub(crate) enum BundledClip { $($variant = $word,)+ }
        }

        impl BundledClip {
            pub fn text(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("../../../scenes/clips/", $word, ".clip")),)+ }
            }
        }
    };
}

bundled! {
    Wave = "wave",
    Point = "point",
    Nod = "nod",
    ShakeHead = "shake_head",
    Shrug = "shrug",
    Bow = "bow",
    Cheer = "cheer",
    Laugh = "laugh",
    Sit = "sit",
    Dance = "dance",
    Punch = "punch",
    Kick = "kick",
    Facepalm = "facepalm",
    Drink = "drink",
    Type = "type",
    Clap = "clap",
    Think = "think",
}

impl BundledClip {
    pub fn clip(self) -> Arc<Clip> {
        static CLIPS: LazyLock<Vec<Arc<Clip>>> = LazyLock::new(|| {
            let read = |bundled: &BundledClip| Document::new(bundled.text()).read(Clip::read).value;
            BundledClip::ALL
                .iter()
                .map(|bundled| Arc::new(read(bundled).expect("a test reads each")))
                .collect()
        });
        CLIPS[self as usize].clone()
    }
}

impl Clip {
    /// What the `throw` action plays.
    pub fn throw(hand: Hand) -> &'static Self {
        static CLIPS: LazyLock<PerSide<Clip>> = LazyLock::new(|| {
            let right = Document::new(include_str!("moves/throw.clip")).read(Clip::read).value;
            let right = right.expect("every test of a throw reads it");
            // Its limb is the right hand, so this gives its moves to the other.
            PerSide { left: right.with_prop_in(Hand::Right), right }
        });
        &CLIPS[hand]
    }
}
