//! `speak`: a bubble shows for as long as this runs.

use super::context::{Ending, Performer};
use crate::sim::figure::Body;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Speak {
    pub ticks: u32,
}

hash_fields!(Speak { ticks });

impl Performer for Speak {
    fn review(&mut self, _body: &Body, ticks: u32) -> Option<Ending> {
        (ticks >= self.ticks).then_some(Ending::Spoken)
    }
}
