//! What the command sets up for the whole process, which the library never does.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::input::Error;

/// The exit code for bad usage, bad input or an unsafe environment.
pub(super) const BAD_INPUT: u8 = 2;

/// Runs a command's work on as many threads as it can use.
pub(super) fn block_on<T>(
    jobs: usize,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let threads = jobs.min(std::thread::available_parallelism().map_or(1, usize::from));
    let runtime = match threads {
        0 | 1 => tokio::runtime::Builder::new_current_thread().enable_all().build(),
        _ => {
            tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()
        }
    };
    runtime.map_err(|error| Error::new(format!("cannot start: {error}")))?.block_on(work)
}

/// A parser's panic on a bad file becomes an error, so it need not be printed as well.
pub(super) fn hide_parser_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !crate::ingest::is_in_parser() {
            report(info);
        }
    }));
}

/// Logs to standard error what `YESMAN_LOG` asks for, as in `debug` or `yesman::gateway=trace`.
pub(super) fn start_log() -> Result<(), Error> {
    let Some(filter) = std::env::var("YESMAN_LOG").ok().filter(|it| !it.trim().is_empty()) else {
        return Ok(());
    };
    let is_ours = |target: &str| target == "yesman" || target.starts_with("yesman::");
    let parts: Vec<&str> = filter.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
    let targets =
        parts.join(",").parse().ok().filter(|it: &Targets| it.iter().all(|(it, _)| is_ours(it)));
    let targets = targets.ok_or_else(|| {
        Error::new(format!("YESMAN_LOG is `{filter}`: expected `info`, `debug` or `trace`, or a module's level as in `yesman::gateway=trace`"))
    })?;
    // Other crates' logs are left out, since they could show a key.
    let ours = tracing_subscriber::filter::filter_fn(move |event| is_ours(event.target()));
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(targets).with(ours).init();
    Ok(())
}
