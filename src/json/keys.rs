//! Reporting the keys of an object that have no effect.

use std::collections::HashSet;

use super::{Findings, Member, Object, lints};
use crate::base::words::near_miss;

/// In an object with no more members, comparing every pair of keys is faster than hashing them.
const FEW_MEMBERS: usize = 8;

impl Object<'_> {
    /// Reports each key that is none of `known`, and is nearly one that the object lacks.
    pub fn report_near_misses(self, known: &[&str], findings: &mut Findings) {
        for member in self.members().filter(|member| !known.contains(&member.key)) {
            self.report_near_miss(member, known, findings);
        }
    }

    pub fn report_near_miss(self, member: Member<'_>, known: &[&str], findings: &mut Findings) {
        if let Some(meant) =
            near_miss(member.key, known.iter().copied()).filter(|meant| self.get(meant).is_none())
        {
            let problem = format!("key {} is not known, and has no effect", member.quoted_key());
            let remedy = format!("write \"{meant}\" if you meant that");
            findings.push(lints::MISSPELLED_KEY.at(member.key_span(), problem, remedy));
        }
    }

    /// Reports each member that a later one with the same key hides.
    pub fn report_repeats(self, findings: &mut Findings) {
        let has_few = self.members().len() <= FEW_MEMBERS;
        let mut seen = HashSet::new();
        for member in self.members().rev() {
            let hidden = match has_few {
                true => self
                    .members()
                    .rev()
                    .take_while(|later| later.index > member.index)
                    .any(|later| later.key == member.key),
                false => !seen.insert(member.key),
            };
            if hidden {
                let problem =
                    format!("{} appears again later, and only the last counts", member.quoted_key());
                findings.push(lints::REPEATED_KEY.at(member.key_span(), problem, "remove this one"));
            }
        }
    }
}
