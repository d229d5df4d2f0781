//! `stickstage preview`.

mod args;
mod clips;
mod figures;
mod props;

use super::{Console, Problem, watch};
pub(super) use args::Args;

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    for path in args.output.iter().chain(&args.sheet) {
        console.make_way_for(path);
    }
    if clips::are_clips(&args.paths) {
        let output = args.output_for_clips()?;
        watch::repeat(args.watch, &args.paths, console, |console, used| {
            clips::draw_all(&args, output, console, used)
        })
    } else if figures::are_figures(&args) {
        let output = args.output_for_figures()?;
        watch::repeat(args.watch, &args.paths, console, |console, used| {
            figures::draw_all(&args, output, console, used)
        })
    } else {
        args.refuse_options_for_figures()?;
        watch::repeat(args.watch, &args.paths, console, |console, used| props::draw_all(&args, console, used))
    }
}
