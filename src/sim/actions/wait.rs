//! `wait`: doing nothing for a time.

use super::context::{Ending, Performer};
use crate::sim::figure::Body;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Wait {
    pub ticks: u32,
}

hash_fields!(Wait { ticks });

impl Performer for Wait {
    fn review(&mut self, _body: &Body, ticks: u32) -> Option<Ending> {
        (ticks >= self.ticks).then_some(Ending::Done)
    }
}
