//! What a build did, and how that is printed.

use serde::Serialize;

use super::options::Args;
use crate::base::escape::{portable, shown};
use crate::base::words::{Keyword, counted};
use crate::cli::Console;
use crate::cli::args::Format;
use crate::cli::console::{GREEN, RED, YELLOW};
use crate::export::sink::{Outcome, Product};
use crate::project::problem::Status;

/// Each with the name of its step: `import`, or an export's format.
#[derive(Default)]
pub(super) struct Products(pub Vec<(&'static str, Product)>);

#[derive(Serialize)]
struct Json<'a> {
    step: &'a str,
    path: Option<String>,
    output: String,
    status: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

impl Products {
    pub fn add(&mut self, step: &'static str, products: impl IntoIterator<Item = Product>) {
        self.0.extend(products.into_iter().map(|product| (step, product)));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Product> {
        self.0.iter().map(|(_, product)| product)
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.iter().filter(|product| product.outcome == outcome).count()
    }

    /// A check fails here, if a build would change anything.
    pub fn print(&self, args: &Args, console: &mut Console) {
        let is_current = self.count(Outcome::Unchanged) == self.0.len();
        if args.check && !is_current {
            console.raise(Status::Findings);
        }
        if args.format == Format::Json {
            return self.print_json(console);
        }
        self.print_changes(args, console);
        if is_current {
            return console.line(format!("{} up to date", counted(self.0.len(), "file")));
        }
        let counts = Outcome::ALL.iter().map(|outcome| (self.count(*outcome), word(*outcome, args)));
        let parts: Vec<_> =
            counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
        let can_be_built = self.count(Outcome::Unchanged) + self.count(Outcome::Failed) < self.0.len();
        let advice = if args.check && can_be_built { "; run `stickstage build`" } else { "" };
        console.line(format!("{}{advice}", parts.join(", ")));
    }

    pub fn print_json(&self, console: &mut Console) {
        let rows = self.0.iter().map(|(step, product)| Json {
            step,
            path: product.source.as_deref().map(portable),
            output: portable(&product.output),
            status: product.outcome,
            error: product.error.as_deref(),
        });
        console.json(&rows.collect::<Vec<_>>());
    }

    /// Failures have been reported as they happened.
    pub fn print_changes(&self, args: &Args, console: &mut Console) {
        for product in self.iter() {
            let style = match product.outcome {
                Outcome::Created => GREEN,
                Outcome::Updated => YELLOW,
                Outcome::Removed => RED,
                Outcome::Unchanged | Outcome::Failed => continue,
            };
            let word = console.ink.paint(style, format!("{:8}", word(product.outcome, args)));
            console.line(format!("{word} {}", shown(&product.output)));
        }
    }
}

fn word(outcome: Outcome, args: &Args) -> &'static str {
    match outcome {
        Outcome::Created if args.check => "missing",
        Outcome::Updated if args.check => "stale",
        Outcome::Removed if args.check => "orphaned",
        _ => outcome.name(),
    }
}
