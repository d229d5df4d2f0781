//! `stickstage build`.

mod exports;
mod imports;
mod options;
mod products;
mod settle;
mod watch;
mod whole;

use super::{Console, Problem};
pub(super) use options::Args;

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if args.settle {
        settle::run(&args, console)
    } else if args.watch {
        watch::run(&args, console)
    } else {
        whole::build(&args, console)?.products.print(&args, console);
        Ok(())
    }
}
