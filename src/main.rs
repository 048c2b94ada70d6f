//! The `yesman` command.

/// A run is mostly small, short-lived allocations, made on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    yesman::main()
}
