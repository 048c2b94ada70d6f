//! A sealed child process that answers each line of JSON with one line of JSON.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinSet;

use super::idle::{Activity, Reach, Watcher};
use super::spawn::{self, Network, Spawned, Tree};
use super::{Isolation, Seal, forward};

pub(crate) const MAX_LINE_BYTES: usize = 32 << 20;
const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 12;
const QUOTED_CHARACTERS: usize = 200;
/// How long a process has to end by itself, once its input or its output has closed.
const GRACE: Duration = Duration::from_millis(500);

/// A command, and what it needs from the seal.
#[derive(Debug, Clone, Default)]
pub(crate) struct Launch {
    /// The program, then its arguments.
    pub command: Vec<String>,
    pub folder: Option<PathBuf>,
    /// The loopback ports on which yesman would like to serve the child.
    pub ports: Vec<u16>,
    /// The ports on which it serves every host name. Their listeners come after the others.
    pub host_ports: Vec<u16>,
    /// For the probe that shows that nothing is reachable without loopback.
    pub loopback_down: bool,
}

/// What went wrong with a process, which is of no further use.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("could not be started: {0}")]
    Start(String),
    #[error("gave no answer in {}", humantime::format_duration(*.0))]
    Timeout(Duration),
    #[error("ended without answering")]
    Ended,
    #[error("{0}")]
    Protocol(String),
}

pub(crate) struct Process {
    input: Option<ChildStdin>,
    output: Option<BufReader<ChildStdout>>,
    /// Partly written and partly read lines, kept here so that `answer` can be cancelled.
    unsent: VecDeque<u8>,
    line: Vec<u8>,
    tail: Arc<Mutex<VecDeque<u8>>>,
    tail_reader: JoinSet<()>,
    _forwarders: JoinSet<()>,
    watcher: Watcher,
    tree: Tree,
}

impl Seal {
    /// Starts a child, and returns a listener that it can reach for each of the launch's ports.
    /// `variables` is told which ports those turned out to be.
    pub(crate) fn start(
        &self,
        launch: &Launch,
        variables: impl FnOnce(&[u16]) -> Vec<(OsString, OsString)>,
    ) -> Result<(Process, Vec<TcpListener>), Failure> {
        let Some((program, arguments)) = launch.command.split_first() else {
            return Err(Failure::Start("the command is empty".into()));
        };
        tracing::debug!(command = ?launch.command, is_sealed = self.has_namespace(), "starting a process");
        let mut command = Command::new(program);
        command.args(arguments).env_clear().envs(self.environment.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = launch.folder.as_ref().filter(|path| !path.as_os_str().is_empty()) {
            command.current_dir(folder);
        }
        let started = match &self.isolation {
            Isolation::Namespace { ports } => in_namespace(command, launch, ports, variables),
            Isolation::Unavailable { .. } => in_the_open(command, launch, variables),
        };
        started.map_err(|error| Failure::Start(format!("{program}: {error}")))
    }
}

fn in_namespace(
    mut command: Command,
    launch: &Launch,
    forwarded: &[u16],
    variables: impl FnOnce(&[u16]) -> Vec<(OsString, OsString)>,
) -> io::Result<(Process, Vec<TcpListener>)> {
    let forwarded = if launch.loopback_down { &[] } else { forwarded };
    let mut ports = forwarded.to_vec();
    for &wanted in &launch.ports {
        let free = (wanted..=u16::MAX).find(|port| !ports.contains(port));
        ports.push(free.ok_or(io::ErrorKind::AddrInUse)?);
    }
    command.envs(variables(&ports[forwarded.len()..]));
    let host_ports = launch.host_ports.clone();
    let network = Network { loopback: !launch.loopback_down, ports, host_ports };
    #[cfg_attr(not(feature = "agents"), expect(unused_variables))]
    let Spawned { tree, listeners, name_server } = spawn::spawn(command, Some(network))?;
    let mut listeners = listeners.into_iter().map(register).collect::<io::Result<Vec<_>>>()?;
    let mut forwarders = JoinSet::new();
    for (listener, &port) in listeners.drain(..forwarded.len()).zip(forwarded) {
        forwarders.spawn(forward::forward(listener, port));
    }
    #[cfg(feature = "agents")]
    if let Some(socket) = name_server {
        socket.set_nonblocking(true)?;
        forwarders.spawn(super::names::serve(tokio::net::UdpSocket::from_std(socket)?));
    }
    let reach = if forwarded.is_empty() { Reach::OnlyYesman } else { Reach::Further };
    Ok((Process::new(tree, 2, reach, forwarders)?, listeners))
}

fn in_the_open(
    mut command: Command,
    launch: &Launch,
    variables: impl FnOnce(&[u16]) -> Vec<(OsString, OsString)>,
) -> io::Result<(Process, Vec<TcpListener>)> {
    let (mut listeners, mut ports) = (Vec::new(), Vec::new());
    for _ in &launch.ports {
        let (listener, port) = listen_on_loopback()?;
        ports.push(port);
        listeners.push(listener);
    }
    command.envs(variables(&ports));
    let Spawned { tree, .. } = spawn::spawn(command, None)?;
    Ok((Process::new(tree, 1, Reach::Further, JoinSet::new())?, listeners))
}

/// On a free port, which is given too.
pub(crate) fn listen_on_loopback() -> io::Result<(TcpListener, u16)> {
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = listener.local_addr()?.port();
    Ok((register(listener)?, port))
}

fn register(listener: std::net::TcpListener) -> io::Result<TcpListener> {
    listener.set_nonblocking(true)?;
    TcpListener::from_std(listener)
}

impl Process {
    fn new(
        mut tree: Tree,
        supervisors: usize,
        reach: Reach,
        forwarders: JoinSet<()>,
    ) -> io::Result<Process> {
        let root = &mut tree.root;
        let (Some(input), Some(output), Some(errors)) =
            (root.stdin.take(), root.stdout.take(), root.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let tail = Arc::default();
        let mut tail_reader = JoinSet::new();
        tail_reader.spawn(keep_tail(ChildStderr::from_std(errors)?, Arc::clone(&tail)));
        Ok(Process {
            input: Some(ChildStdin::from_std(input)?),
            output: Some(BufReader::new(ChildStdout::from_std(output)?)),
            unsent: VecDeque::new(),
            line: Vec::new(),
            tail,
            tail_reader,
            _forwarders: forwarders,
            watcher: Watcher::new(tree.root.id(), supervisors, reach),
            tree,
        })
    }

    /// Sends one request and waits for its answer.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        timeout: Duration,
    ) -> Result<T, Failure> {
        self.send(request)?;
        self.answer_within(timeout).await
    }

    pub(crate) async fn answer_within<T: DeserializeOwned>(
        &mut self,
        timeout: Duration,
    ) -> Result<T, Failure> {
        let answer = tokio::time::timeout(timeout, self.answer()).await;
        answer.unwrap_or(Err(Failure::Timeout(timeout)))
    }

    /// Queues a request, which [`Self::answer`] delivers.
    pub(crate) fn send(&mut self, request: &impl Serialize) -> Result<(), Failure> {
        serde_json::to_writer(&mut self.unsent, request)
            .map_err(|error| Failure::Protocol(format!("cannot be sent its request: {error}")))?;
        self.unsent.push_back(b'\n');
        Ok(())
    }

    /// The same, for a request that is JSON already.
    pub(crate) fn send_line(&mut self, request: &[u8]) {
        self.unsent.extend(request);
        self.unsent.push_back(b'\n');
    }

    /// Waits for the answer to the one request that was sent. Safe to cancel and call again.
    pub(crate) async fn answer<T: DeserializeOwned>(&mut self) -> Result<T, Failure> {
        let answer = self.next_answer().await?;
        // A second line would be taken for the answer to the next request.
        match self.output.as_ref().map_or(&[][..], |output| output.buffer().trim_ascii()) {
            [] => Ok(answer),
            more => Err(Failure::Protocol(format!("answered twice: {}", quote(more)))),
        }
    }

    /// The same, where several requests were sent.
    pub(crate) async fn next_answer<T: DeserializeOwned>(&mut self) -> Result<T, Failure> {
        let output = self.output.as_mut().ok_or(Failure::Ended)?;
        let line = {
            // Together, or a child that writes before it has read everything would block us both.
            let mut reading = pin!(read_line(output, &mut self.line));
            tokio::select! {
                biased;
                () = write_all(&mut self.input, &mut self.unsent) => reading.await?,
                line = &mut reading => line?,
            }
        };
        parse_answer(&line)
    }

    pub(crate) fn activity(&mut self) -> Activity {
        self.watcher.activity()
    }

    /// Hands its input and output to a client of another protocol. The process lives on.
    pub(crate) fn take_pipes(&mut self) -> Option<(BufReader<ChildStdout>, ChildStdin)> {
        self.output.take().zip(self.input.take())
    }

    /// Ends the process at once.
    pub(crate) fn kill(mut self) {
        self.input = None;
    }

    /// Ends its input, and gives it a moment to exit by itself.
    pub(crate) async fn end(mut self) {
        self.input = None;
        self.await_exit().await;
    }

    async fn await_exit(&mut self) {
        let deadline = Instant::now() + GRACE;
        while self.is_running() && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }

    /// Ends the process and describes its failure, with its last lines of standard error.
    pub(crate) async fn describe_failure(mut self, failure: &Failure) -> String {
        let mut account = failure.to_string();
        if *failure == Failure::Ended {
            self.await_exit().await;
            if let Some(code) = self.tree.root.try_wait().ok().flatten().and_then(|s| s.code()) {
                account += &format!(" (exit code {code})");
            }
        }
        self.input = None;
        let (tail, mut tail_reader) = (self.tail.clone(), std::mem::take(&mut self.tail_reader));
        drop(self);
        let _ = tokio::time::timeout(GRACE, tail_reader.join_next()).await;
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(tail.make_contiguous());
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        if !lines.is_empty() {
            account += "; its standard error ends:";
        }
        for line in &lines[lines.len().saturating_sub(TAIL_LINES)..] {
            account += "\n  ";
            account += line;
        }
        account
    }

    fn is_running(&mut self) -> bool {
        matches!(self.tree.root.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    /// A sound process sees the end of its input and may flush its files before it is killed.
    fn drop(&mut self) {
        if self.input.take().is_some() {
            let deadline = Instant::now() + GRACE;
            while self.is_running() && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
    }
}

async fn write_all(input: &mut Option<ChildStdin>, unsent: &mut VecDeque<u8>) {
    let Some(input) = input else { return };
    while !unsent.is_empty() {
        match input.write(unsent.as_slices().0).await {
            Ok(written @ 1..) => drop(unsent.drain(..written)),
            // It has stopped reading. What it wrote first tells more than the broken pipe.
            _ => unsent.clear(),
        }
    }
}

/// The next line that is not blank.
async fn read_line(
    output: &mut BufReader<ChildStdout>,
    partial: &mut Vec<u8>,
) -> Result<Vec<u8>, Failure> {
    loop {
        let room = (MAX_LINE_BYTES + 1 - partial.len()) as u64;
        let read = (&mut *output).take(room).read_until(b'\n', partial).await;
        if partial.len() > MAX_LINE_BYTES {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(Failure::Protocol(format!("wrote a line of over {limit} MiB")));
        }
        let line = std::mem::take(partial);
        if !line.trim_ascii().is_empty() {
            return Ok(line);
        }
        if !matches!(read, Ok(1..)) {
            return Err(Failure::Ended);
        }
    }
}

async fn keep_tail(mut errors: ChildStderr, tail: Arc<Mutex<VecDeque<u8>>>) {
    let mut chunk = vec![0; 8192];
    while let Ok(length @ 1..) = errors.read(&mut chunk).await {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}

pub(crate) fn parse_answer<T: DeserializeOwned>(line: &[u8]) -> Result<T, Failure> {
    const NO_OBJECT: &str = "not a JSON object; logs belong on standard error";
    // serde would also read a struct from an array.
    if !line.trim_ascii_start().starts_with(b"{") {
        return Err(not_the_protocol(line, NO_OBJECT));
    }
    serde_json::from_slice(line).map_err(|error| match error.is_data() {
        true => not_the_protocol(line, &error.to_string()),
        false => not_the_protocol(line, NO_OBJECT),
    })
}

pub(crate) fn not_the_protocol(answer: &[u8], cause: &str) -> Failure {
    Failure::Protocol(format!("answered {}, which is not the protocol ({cause})", quote(answer)))
}

pub(crate) fn quote(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes.trim_ascii());
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
