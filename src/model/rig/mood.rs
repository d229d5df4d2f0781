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
