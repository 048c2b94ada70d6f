//! Reads from `/proc` whether a process tree can still act before its next line of input.

use std::fs;
use std::path::Path;

/// A tree with more threads than this is taken to be busy.
const MAX_THREADS: usize = 256;

/// What a process tree is doing. The default says that nothing is known.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Activity {
    /// The id of every thread of every process.
    pub threads: Vec<u32>,
    /// Those that may go on by themselves.
    pub active: Vec<u32>,
    /// Every thread is blocked on standard input, or waits with no time limit for another.
    pub awaits_input: bool,
}

impl Activity {
    pub fn has_active_beyond(&self, known: &[u32]) -> bool {
        self.active.iter().any(|thread| !known.contains(thread))
    }
}

/// Looks at the descendants of `root` that lie below its first `supervisors` generations.
pub(super) fn activity(root: u32, supervisors: usize) -> Activity {
    let mut activity = Activity::default();
    let is_whole = visit(root, supervisors, &mut activity).is_some();
    activity.awaits_input = is_whole && !activity.threads.is_empty() && activity.active.is_empty();
    activity
}

fn visit(process: u32, supervisors: usize, activity: &mut Activity) -> Option<()> {
    for thread in fs::read_dir(format!("/proc/{process}/task")).ok()? {
        let thread = thread.ok()?;
        let (id, thread) = (thread.file_name().to_str()?.parse().ok()?, thread.path());
        let children = fs::read_to_string(thread.join("children")).ok()?;
        if supervisors == 0 {
            let call = fs::read_to_string(thread.join("syscall"));
            if call.is_ok_and(|call| is_passive(&call, &thread, !children.is_empty())) {
                activity.threads.push(id);
            } else if !has_exited(&thread) {
                activity.threads.push(id);
                activity.active.push(id);
            }
        }
        if activity.threads.len() > MAX_THREADS {
            return None;
        }
        for child in children.split_whitespace() {
            visit(child.parse().ok()?, supervisors.saturating_sub(1), activity)?;
        }
    }
    Some(())
}

/// A child that nobody has waited for stays listed.
fn has_exited(thread: &Path) -> bool {
    fs::read_to_string(thread.join("status")).is_ok_and(|status| status.contains("\nState:\tZ"))
}

/// `call` is the number of the system call in which a thread is blocked, then its arguments.
#[cfg(target_os = "linux")]
fn is_passive(call: &str, thread: &Path, has_children: bool) -> bool {
    use nix::libc::{SYS_futex, SYS_read, SYS_wait4, SYS_waitid, c_long};

    let mut words = call.split_whitespace();
    match words.next().and_then(|number| number.parse::<c_long>().ok()) {
        Some(number) if number == SYS_read => words.next() == Some("0x0"),
        // Its fourth argument is the time limit.
        Some(number) if number == SYS_futex => words.nth(3) == Some("0x0"),
        Some(number) if EPOLL_WAITS.contains(&number) => {
            let mut arguments =
                words.map(|word| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok());
            let (epoll, time_limit) = (arguments.next().flatten(), arguments.nth(2).flatten());
            time_limit.is_some_and(|limit| (limit as i32) < 0)
                && epoll.is_some_and(|epoll| watches_only_its_tree(thread, epoll).unwrap_or(false))
        }
        Some(number) => has_children && [SYS_wait4, SYS_waitid].contains(&number),
        None => false,
    }
}

#[cfg(target_os = "linux")]
const EPOLL_WAITS: &[nix::libc::c_long] = &[
    nix::libc::SYS_epoll_pwait,
    #[cfg(target_arch = "x86_64")]
    nix::libc::SYS_epoll_wait,
];

/// Whether an event loop can be woken only by its input or by another thread of its tree. A timer, a
/// named pipe or a connection could wake it from outside.
#[cfg(target_os = "linux")]
fn watches_only_its_tree(thread: &Path, epoll: u64) -> Option<bool> {
    // Event loops wake themselves through a pair of unnamed sockets. A connection to a server shows
    // the server's name in the eighth column.
    let is_socket_pair = |inode: &str| {
        let sockets = fs::read_to_string(thread.join("net/unix")).unwrap_or_default();
        let column = |number| {
            sockets.lines().skip(1).filter_map(move |row| row.split_whitespace().nth(number))
        };
        column(6).any(|known| known == inode) && column(7).next().is_none()
    };
    let watched = fs::read_to_string(thread.join(format!("fdinfo/{epoll}"))).ok()?;
    for entry in watched.lines().filter_map(|line| line.strip_prefix("tfd:")) {
        let file = fs::read_link(thread.join("fd").join(entry.split_whitespace().next()?)).ok()?;
        let is_own = match file.to_str()?.trim_end_matches(']').split_once(":[")? {
            ("pipe", _) | ("anon_inode", "eventfd") => true,
            ("socket", inode) => is_socket_pair(inode),
            _ => false,
        };
        if !is_own {
            return Some(false);
        }
    }
    Some(true)
}

#[cfg(not(target_os = "linux"))]
fn is_passive(_: &str, _: &Path, _: bool) -> bool {
    false
}
