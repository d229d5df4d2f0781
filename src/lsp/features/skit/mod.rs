//! What the server can tell of a skit, which is not JSON and so has features of its own.

pub(in crate::lsp) mod coloring;
pub(in crate::lsp) mod completion;
pub(in crate::lsp) mod names;
pub(in crate::lsp) mod times;
mod view;

pub(in crate::lsp) use view::SkitView;
