//! Reads from `/proc` whether a process tree can still act before its next line of input.

use std::fs;

/// A tree with more threads than this is taken to be busy.
const MAX_THREADS: usize = 256;

/// What a process tree is doing. The default says that nothing is known.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Activity {
    pub threads: usize,
    /// Every thread is blocked on standard input, or waits with no time limit for another.
    pub awaits_input: bool,
}

/// Looks at the descendants of `root` that lie below its first `supervisors` generations.
pub(super) fn activity(root: u32, supervisors: usize) -> Activity {
    let mut activity = Activity { threads: 0, awaits_input: true };
    match visit(root, supervisors, &mut activity) {
        Some(()) if activity.threads > 0 => activity,
        _ => Activity { awaits_input: false, ..activity },
    }
}

fn visit(process: u32, supervisors: usize, activity: &mut Activity) -> Option<()> {
    for thread in fs::read_dir(format!("/proc/{process}/task")).ok()? {
        let thread = thread.ok()?.path();
        let children = fs::read_to_string(thread.join("children")).ok()?;
        if supervisors == 0 {
            activity.threads += 1;
            activity.awaits_input = activity.awaits_input
                && fs::read_to_string(thread.join("syscall"))
                    .is_ok_and(|call| is_passive(&call, !children.is_empty()));
        }
        if activity.threads > MAX_THREADS {
            return None;
        }
        for child in children.split_whitespace() {
            visit(child.parse().ok()?, supervisors.saturating_sub(1), activity)?;
        }
    }
    Some(())
}

/// `call` is the number of the system call in which a thread is blocked, then its arguments.
#[cfg(target_os = "linux")]
fn is_passive(call: &str, has_children: bool) -> bool {
    use nix::libc::{SYS_futex, SYS_read, SYS_wait4, SYS_waitid, c_long};

    let mut words = call.split_whitespace();
    match words.next().and_then(|number| number.parse::<c_long>().ok()) {
        Some(number) if number == SYS_read => words.next() == Some("0x0"),
        // Its fourth argument is the time limit.
        Some(number) if number == SYS_futex => words.nth(3) == Some("0x0"),
        Some(number) => has_children && [SYS_wait4, SYS_waitid].contains(&number),
        None => false,
    }
}

#[cfg(not(target_os = "linux"))]
fn is_passive(_: &str, _: bool) -> bool {
    false
}
