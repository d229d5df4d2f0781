//! A scene's music, and the sounds that it cues. Nothing in a run depends on them.

use std::ops::RangeInclusive;

use super::assets::is_path;
use super::lints;
use super::reader::Reader;
use super::start::{START_KEYS, Start};
use crate::base::words::Keyword;
use crate::json::{Member, Node, Object, limits};
use crate::model::sound::{AudioFile, NamedSound, SoundRef, Voice};

/// Factors on the usual amplitude.
pub(crate) const VOLUMES: RangeInclusive<f64> = 0.0..=4.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SoundCue {
    pub start: Start,
    pub sound: SoundRef,
    pub volume: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Sound {
    pub music: Option<AudioFile>,
    pub music_volume: f64,
    /// Of footsteps, knocks and all else that the run makes by itself.
    pub effects_volume: f64,
    /// In file order.
    pub cues: Vec<SoundCue>,
}

impl Default for Sound {
    fn default() -> Self {
        Self { music: None, music_volume: 1.0, effects_volume: 1.0, cues: Vec::new() }
    }
}

impl Reader<'_> {
    pub(super) fn sound(&mut self, root: Object<'_>) -> Sound {
        let Some(sound) = root.given("sound").and_then(|node| self.object(node, "sound")) else {
            return Sound::default();
        };
        self.known_keys(sound, &[&["music", "music_volume", "effects_volume", "cues"]]);
        let cues = self.limited_list(sound, "cues", limits::SHOTS, "sound cues in a scene");
        Sound {
            music: sound.given_member("music").and_then(|member| self.audio_file(member)),
            music_volume: self.volume(sound, "music_volume"),
            effects_volume: self.volume(sound, "effects_volume"),
            cues: cues.into_iter().filter_map(|node| self.sound_cue(node)).collect(),
        }
    }

    fn volume(&mut self, holder: Object<'_>, key: &str) -> f64 {
        holder.given_member(key).and_then(|member| self.number_in(member, VOLUMES)).unwrap_or(1.0)
    }

    fn sound_cue(&mut self, node: Node<'_>) -> Option<SoundCue> {
        let cue = self.object(node, "cue")?;
        self.known_keys(cue, &[START_KEYS, &["sound", "volume"]]);
        let start = self.start(cue);
        let volume = self.volume(cue, "volume");
        let member = self.required(cue, "sound")?;
        let name = self.text(member)?;
        let sound = match NamedSound::parse(name) {
            Some(named) => SoundRef::Named(named),
            None if is_path(name) => SoundRef::File(self.audio_file(member)?),
            None => {
                let remedy = format!("{}, or give the path of a sound file", NamedSound::advice(name));
                return self.unknown(member, remedy);
            }
        };
        Some(SoundCue { start: start?, sound, volume })
    }

    /// One that can't be used is reported, and is there without its bytes.
    pub(super) fn audio_file(&mut self, member: Member<'_>) -> Option<AudioFile> {
        let reference = self.text(member).filter(|reference| !reference.is_empty())?;
        Some(self.assets.as_mut()?.sound(reference).unwrap_or_else(|cause| {
            self.report_unusable_file(
                &lints::MISSING_SOUND,
                member,
                format!("this sound can't be played: {cause}"),
            );
            AudioFile::absent(reference, 0)
        }))
    }

    /// Changes a figure's voice as its object says.
    pub(super) fn voice(&mut self, object: Object<'_>, voice: &mut Voice) {
        let Some(member) = object.given_member("voice") else { return };
        if let Some(keys) = member.value.as_object() {
            self.known_keys(keys, &[Voice::KEYS]);
        }
        voice.read(member, |member, expected| _ = self.invalid::<()>(member, expected));
    }
}
