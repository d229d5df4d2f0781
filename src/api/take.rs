//! Saved runs.

use std::fmt;
use std::path::Path;

use crate::json::{Diagnostic, Document, Error};
use crate::sim::{REVISION, Run, Until, take};

/// A paused run, as `simulate --save-take` or the editor saved it. It holds its scene and every asset of that.
pub struct Take(pub(super) take::Take);

impl fmt::Debug for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Take({:?} at tick {})", self.0.player.run.scene().name(), self.0.tick)
    }
}

impl Take {
    /// Like [`Take::load`], for the text of a file. It reads no other.
    pub fn parse(text: &str) -> Result<(Self, Vec<Diagnostic>), Error> {
        let label = Path::new("take");
        Self::read(&Document::from_text(text, label)?, label)
    }

    pub(crate) fn read(document: &Document, path: &Path) -> Result<(Self, Vec<Diagnostic>), Error> {
        let (take, diagnostics) = document.read(take::read).usable(path)?;
        Ok((Self(take), diagnostics))
    }

    /// Plays it from time zero, with its edits, and gives the run paused where it was saved.
    pub fn replay(&self) -> Run {
        let mut player = self.0.player.clone();
        player.play(Until::Tick(self.0.tick), |_| {});
        player.run.pause();
        player.run
    }

    /// The [`Run::state_hash`] that replaying it should give. `None` if it is from another revision of the simulation.
    pub fn expected_hash(&self) -> Option<&str> {
        (self.0.revision == REVISION).then_some(&self.0.hash)
    }
}
