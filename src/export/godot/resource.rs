//! A resource in a file of its own.

use super::fingerprint;
use crate::import::marker::EXPORTED;

/// The text of a `.tres` file, with its fingerprint. `properties` are whole lines.
pub(super) fn file(kind: &str, properties: &str) -> String {
    let text = format!("[gd_resource type=\"{kind}\" format=4]\n\n; {EXPORTED}\n\n[resource]\n{properties}");
    let fingerprint = fingerprint::of(&text).map(|found| found.actual).unwrap_or_default();
    format!("{text}{} = \"{fingerprint}\"\n", fingerprint::KEY)
}
