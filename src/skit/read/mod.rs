//! Lowering the text of a skit to a [`Script`]. A line that has a mistake gets one finding, and the rest are still read.

mod beats;
mod forms;
pub(crate) mod grammar;
mod listings;
mod names;
mod outline;
pub(crate) mod words;

pub(crate) use forms::clip_verb;
pub(crate) use outline::{Key, Line, LineKind, Outline};

use super::script::{Beat, Deed, Origin, Role, Script, Written};
use crate::json::{Finding, limits};
use beats::BeatReader;
use listings::Roll;

/// What the set brings to a script.
pub(super) enum Given {
    /// The IDs of its objects.
    Objects(Vec<(String, Role)>),
    /// It can't be read, so any name may be one of its own.
    Unknown,
}

/// The error is for a script that is over a limit.
pub(super) fn script(outline: Outline<'_>, given: Given) -> Result<(Script, Vec<Finding>), Finding> {
    let Outline { header, lines, listings, tokens, findings, .. } = outline;
    let set_span = header.set.as_ref().map_or(0..0, |set| set.span.clone());
    let mut roll = Roll::default();
    roll.findings = findings;
    roll.script = Script { header, tokens, ..Script::default() };
    match given {
        Given::Objects(objects) => {
            for (id, role) in objects {
                roll.add(id.replace('_', " "), id, set_span.clone(), role, Origin::Set);
            }
        }
        Given::Unknown => roll.names.is_open = true,
    }
    if let Some((_, line)) = listings.get(limits::SKIT_MEMBERS) {
        limits::count(listings.len(), limits::SKIT_MEMBERS, "things and figures in a skit", line.span())?;
    }
    roll.read(&listings);
    let mut count = 0;
    for line in lines.into_iter().filter(|line| line.kind == LineKind::Beat) {
        let beat = read_beat(line, &mut roll);
        count += beat.parts.len();
        limits::count(count, limits::SKIT_BEATS, "beats in a skit", beat.span.clone())?;
        roll.script.beats.push(beat);
    }
    roll.script.tokens.retain(|token| !token.span.is_empty());
    roll.script.tokens.sort_by_key(|token| token.span.start);
    Ok((roll.script, roll.findings))
}

fn read_beat(line: Line<'_>, roll: &mut Roll) -> Beat {
    let reader = BeatReader { names: &roll.names, members: &roll.script.members };
    let (pieces, mut tokens) = reader.split(line.piece);
    let mut parts = Vec::new();
    let mut mistakes = Vec::new();
    for piece in pieces {
        let deed = match reader.read(piece) {
            Ok(fitted) => {
                tokens.extend(fitted.tokens);
                fitted.value
            }
            Err(mistake) => {
                mistakes.push(mistake);
                // What is said changes nothing on the stage.
                Deed::Unread(if piece.colon().is_some() {
                    Vec::new()
                } else {
                    roll.names.among(&piece.words())
                })
            }
        };
        parts.push(Written::at(piece.span(), deed));
    }
    roll.script.tokens.extend(tokens);
    for mistake in mistakes {
        roll.report(mistake);
    }
    Beat { span: line.piece.span(), line: line.number, parts }
}
