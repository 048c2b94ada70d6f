//! Tells `cargo bench` from `cargo test --all-targets`, which runs benchmarks too, unoptimised.

pub fn is_benchmarking() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}
