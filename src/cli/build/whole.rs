//! One build of everything: the imports, then the exports, then the orphans.

use super::exports::{self, Export};
use super::imports;
use super::options::{Args, home};
use super::products::Products;
use crate::cli::{Console, Problem};
use crate::export::memo::Memo;
use crate::fs::paths::resolved;
use crate::import::job::Job;

/// With what `--watch` needs to do a part of it again.
#[derive(Default)]
pub(super) struct Built {
    pub products: Products,
    pub imports: Vec<Job>,
    pub exports: Vec<Export>,
}

pub(super) fn build(args: &Args, console: &mut Console) -> Result<Built, Problem> {
    let config = console.configs.working().clone();
    if config.import_steps.is_empty() && config.export_steps.is_empty() && !args.settle {
        console.note(
            "There is nothing to build: stickstage.toml needs an [[import]] with a `to`, or an [[export]]",
        );
    }
    let mut exports = exports::prepare(&config)?;
    let mut products = Products::default();
    let imports = imports::run(&config, args.mode(), &mut products, console)?;
    let memo = Memo::load(args.cache.open("builds"), &resolved(&home(&config)));
    exports::run(&config, &mut exports, args.mode(), &memo, &mut products, console);
    args.cache.prune(&memo.save());
    Ok(Built { products, imports, exports })
}
