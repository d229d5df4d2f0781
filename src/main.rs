//! The `stickstage` command.

/// Reading a large library is mostly small allocations, which the system allocator is slow at.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    stickstage::cli_main()
}
