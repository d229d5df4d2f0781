//! JSON files as text with spans.
//!
//! A [`Document`] holds exactly what the file holds. Readers lower it to a model and report findings
//! by span, and editors change it through a [`Patch`] of byte splices, so whatever an edit doesn't
//! name stays as it was written.

pub(crate) mod assemble;
mod diagnostic;
mod document;
mod edit;
mod envelope;
mod error;
mod findings;
mod godot;
mod keys;
mod layout;
pub(crate) mod lfs;
pub(crate) mod limits;
pub(crate) mod lints;
mod node;
mod patch;
mod point;
mod recovery;
mod relayout;
mod syntax;
mod tokens;
mod tree;

pub use diagnostic::{Diagnostic, Repair, Severity};
pub(crate) use diagnostic::{Example, Finding, Lint};
pub(crate) use document::{Document, Reading, read_within_limit};
pub(crate) use edit::{Edit, Element};
pub use error::Error;
pub(crate) use findings::Findings;
pub(crate) use node::{Member, Node, Object};
pub(crate) use patch::Patch;
pub(crate) use point::tuple;
pub(crate) use tree::Span;
