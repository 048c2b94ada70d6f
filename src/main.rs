//! The `yesman` command.

/// A run is mostly small, short-lived allocations, made on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // SQLite's count of its memory takes one lock for every allocation in every job.
    #[expect(unsafe_code, reason = "rusqlite has no safe way to set this")]
    // SAFETY: no other thread exists yet, and SQLite has not been initialised.
    unsafe {
        rusqlite::ffi::sqlite3_config(rusqlite::ffi::SQLITE_CONFIG_MEMSTATUS, 0);
    }
    yesman::main()
}
