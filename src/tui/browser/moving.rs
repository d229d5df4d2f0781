//! Moving a file from the browser, as `mv` does.

use std::path::Path;

use super::state::Browser;
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::editor::{Outcome, refuse};
use crate::project::plan::Plan;
use crate::refactor::moving::{self, Request};
use crate::tui::context::Context;
use crate::tui::files;

impl Browser {
    pub(super) fn ask_where_to(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(entry) = self.current().filter(|entry| entry.stray.is_none()) else {
            return refuse("select a file first");
        };
        let from = entry.asset.path.clone();
        let extension = match entry.asset.kind {
            FileKind::Prop => &["prop"],
            FileKind::Skit => &["skit"],
            _ => &["scene"],
        };
        let form =
            files::ask_path("Move to", &entry.asset.path, extension, move |browser: &mut Self, cx, to| {
                browser.move_file(&from, &to, cx)
            });
        cx.ask(form)
    }

    fn move_file(&mut self, from: &Path, to: &Path, cx: &mut Context<'_, Self>) -> Outcome {
        let workspace = &cx.env.workspace;
        let request = Request {
            sources: &[from.into()],
            destination: to,
            roots: &workspace.roots,
            configs: &workspace.configs,
            baselines: None,
            force: false,
        };
        let plan = Plan::carry_out(&workspace.writer, &request.named(), &|| moving::plan(&request)).plan;
        if let Some(obstacle) = plan.obstacles.first() {
            return refuse(obstacle.to_string());
        }
        plan.warnings.iter().for_each(|warning| workspace.writer.note(warning.clone()));
        self.scan(cx.env)?;
        self.apply_filter(Some(to.into()));
        cx.say(format!("Moved to {}, and mended {}", shown(to), counted(plan.rewrites.len(), "file")))
    }
}
