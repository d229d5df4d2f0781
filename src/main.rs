//! The `stickstage` command.

fn main() -> std::process::ExitCode {
    stickstage::cli_main()
}
