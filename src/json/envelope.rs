//! What props, scenes and figures share at the top level: one object with a version.

use super::{Finding, Findings, Node, Object, lints};

impl<'a> Node<'a> {
    /// The top-level object of a file. `kind` is what the file should be, such as "prop".
    pub fn top_object(self, kind: &str) -> Result<Object<'a>, Finding> {
        self.as_object().ok_or_else(|| {
            let problem = format!("a {kind} file holds one JSON object, and this is something else");
            lints::NOT_AN_OBJECT.at(self.span(), problem, "start the file with `{`")
        })
    }

    /// The top-level object of a file in format version 1.0.
    pub fn envelope(self, kind: &str, findings: &mut Findings) -> Result<Object<'a>, Finding> {
        let root = self.top_object(kind)?;
        match root.get("version") {
            Some(version) if version.as_str() == Some("1.0") || version.as_f64() == Some(1.0) => {
                root.report_repeats(findings);
                Ok(root)
            }
            Some(version) => Err(lints::UNSUPPORTED_VERSION.at(
                version.span(),
                format!("{kind} version {} is not supported", version.quoted()),
                "use a newer stickstage, or write \"1.0\" if the file is in that format",
            )),
            None => Err(lints::UNSUPPORTED_VERSION.at(
                root.opening(),
                format!("this {kind} has no \"version\""),
                "add \"version\": \"1.0\"",
            )),
        }
    }
}
