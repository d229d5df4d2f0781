//! One asset, whether the editor has it open or not.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Location, Uri};

use super::text::Text;
use crate::base::kind::FileKind;
use crate::json::{Diagnostic, Span};

#[derive(Clone)]
pub(in crate::lsp) struct File {
    pub uri: Uri,
    /// With the links in its folders resolved.
    pub place: PathBuf,
    /// With every link resolved. Files are compared by this.
    pub target: PathBuf,
    pub kind: FileKind,
    pub text: Arc<Text>,
    /// `None` unless it is open.
    pub version: Option<i32>,
    /// What is wrong with the encoding that it is saved in. An editor's text doesn't show that.
    pub encoding_fault: Option<Diagnostic>,
}

impl File {
    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }
}
