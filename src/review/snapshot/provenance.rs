//! What a baseline was made from, and by which revisions of the simulation and the renderer.

use std::fmt;

use crate::fs::checksum;
use crate::model::theme::Theme;
use crate::{picture, sim};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Provenance {
    pub(super) simulation: u32,
    renderer: u32,
    /// A checksum of the files and the theme.
    source: Option<String>,
}

impl Provenance {
    /// For a baseline that records none.
    pub(super) const UNRECORDED: Self = Self { simulation: sim::FIRST_REVISION, renderer: 1, source: None };

    /// For what this release makes of some texts in a theme. Line ends don't count.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>, theme: &Theme) -> Self {
        let mut source = format!("{:x}", theme.checksum());
        source.extend(texts.into_iter().flat_map(str::lines));
        Self {
            simulation: sim::REVISION,
            renderer: picture::REVISION,
            source: Some(checksum::of(source.as_bytes())),
        }
    }

    /// Reads what `Display` writes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let value = |key: &str| text.split(", ").find_map(|part| part.strip_prefix(key));
        Some(Self {
            simulation: value("simulation ")?.parse().ok()?,
            renderer: value("renderer ")?.parse().ok()?,
            source: value("source ").map(String::from),
        })
    }

    /// What stickstage itself has to do with a difference from a baseline, if anything.
    pub(super) fn blame(&self, baseline: &Self, is_simulated: bool) -> Option<&'static str> {
        let is_revised =
            self.renderer != baseline.renderer || (is_simulated && self.simulation != baseline.simulation);
        match &baseline.source {
            Some(_) if baseline.source == self.source => Some("the asset is the same, so stickstage changed"),
            _ if is_revised => Some("stickstage changed since this baseline was made"),
            _ => None,
        }
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "simulation {}, renderer {}", self.simulation, self.renderer)?;
        match &self.source {
            Some(source) => write!(f, ", source {source}"),
            None => Ok(()),
        }
    }
}
