//! How a figure feels.

use crate::base::words::keywords;

keywords! {
    /// What a stickman's face, stance and walk show. It changes no timing and no event.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Mood {
        /// At ease.
        #[default]
        Neutral = "neutral",
        /// A wide smile, and a spring in its step.
        Happy = "happy",
        /// A tear, and a hanging head.
        Sad = "sad",
        /// A scowl, and clenched fists.
        Angry = "angry",
        /// Wide eyes, and it shrinks back.
        Scared = "scared",
        /// Raised brows, and an open mouth.
        Surprised = "surprised",
        /// Narrowed eyes, and one brow up.
        Suspicious = "suspicious",
    }
}

impl Mood {
    /// A factor on the usual pace of speech.
    pub(crate) fn pace(self) -> f64 {
        match self {
            Self::Sad => 0.7,
            Self::Suspicious => 0.8,
            Self::Neutral | Self::Surprised => 1.0,
            Self::Happy => 1.1,
            Self::Angry => 1.15,
            Self::Scared => 1.3,
        }
    }
}
