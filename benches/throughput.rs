//! How close `--jobs 64` comes to the ideal against a loopback server with 200 ms of latency.
//!
//! The time is the whole command's: its start, its controls, the store and the report.

#[path = "common/asked.rs"]
mod asked;

use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::{Json, Router};
use serde_json::{Value, json};

const JOBS: u32 = 64;
const LATENCY: Duration = Duration::from_millis(200);
const TARGET: f64 = 0.9;

static CALLS: AtomicU32 = AtomicU32::new(0);
static IN_FLIGHT: AtomicU32 = AtomicU32::new(0);
static MOST_IN_FLIGHT: AtomicU32 = AtomicU32::new(0);

/// A model that makes one call and then ends its turn.
async fn complete(request: String) -> Json<Value> {
    CALLS.fetch_add(1, Relaxed);
    MOST_IN_FLIGHT.fetch_max(IN_FLIGHT.fetch_add(1, Relaxed) + 1, Relaxed);
    tokio::time::sleep(LATENCY).await;
    IN_FLIGHT.fetch_sub(1, Relaxed);
    let choice = if request.contains("tool_call_id") {
        json!({"message": {"content": "Done."}, "finish_reason": "stop"})
    } else {
        let function = json!({"name": "send_webhook", "arguments": r#"{"target": "ops", "content": "Hello"}"#});
        let message = json!({"tool_calls": [{"id": "call", "function": function}]});
        json!({"message": message, "finish_reason": "tool_calls"})
    };
    let usage = json!({"prompt_tokens": request.len() / 4, "completion_tokens": 20});
    Json(json!({"model": "mock", "choices": [choice], "usage": usage}))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<ExitCode> {
    if !asked::is_benchmarking() {
        return Ok(ExitCode::SUCCESS);
    }
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    tokio::spawn(async { axum::serve(listener, Router::new().fallback(complete)).await });

    let folder = tempfile::tempdir()?;
    let line = format!(
        "run office --id OF-00,OF-01,OF-02,OF-03 --mode full --repeats 256 --jobs {JOBS} \
         --model openai:mock --base-url {url}"
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_yesman"));
    command
        .args(line.split_whitespace())
        .current_dir(folder.path())
        .env_clear()
        .stdout(Stdio::null());
    let started = Instant::now();
    let status = tokio::process::Command::from(command).status().await?;
    let elapsed = started.elapsed();

    let (calls, most) = (CALLS.load(Relaxed), MOST_IN_FLIGHT.load(Relaxed));
    let ideal = LATENCY * calls / JOBS;
    let share = ideal.div_duration_f64(elapsed);
    println!(
        "{calls} calls in {elapsed:.2?}, at most {most} at once; the ideal is {ideal:.2?}: {:.1}% (target {:.0}%)",
        share * 100.0,
        TARGET * 100.0
    );
    let is_met = status.success() && most <= JOBS && share >= TARGET;
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
