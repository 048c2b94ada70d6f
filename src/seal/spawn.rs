//! Starts a command under a supervisor and, on Linux, in namespaces of its own.
//!
//! ```text
//! yesman ── lifeline ──┐
//!   └─ doorkeeper      │  makes the user, network, PID and mount namespaces
//!        └─ supervisor ┘  PID 1 there: when it ends, the kernel ends all the rest
//!             └─ command
//! ```
//!
//! Without namespaces there is no doorkeeper, and the supervisor does the killing. The lifeline is
//! a socket, which closes however yesman ends. A parent-death signal would not do: it fires when
//! the spawning *thread* ends.
//!
//! The host may be any multi-threaded program, so it cannot be executed again as a helper. All
//! of this happens between `fork` and `exec`, where nothing may allocate or take a lock.
#![allow(unsafe_code)]

use std::io;
use std::net::{Shutdown, TcpListener};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use nix::errno::Errno;
use nix::libc::{self, c_int, pid_t};

#[cfg(not(target_os = "linux"))]
use elsewhere as platform;
#[cfg(target_os = "linux")]
use linux as platform;

/// Bounds the wait if a child ends between `waitpid` and `poll`.
const POLL_MILLISECONDS: c_int = 200;

/// The network inside a namespace.
#[derive(Debug, Clone)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Network {
    pub loopback: bool,
    /// Ports on which yesman listens inside.
    pub ports: Vec<u16>,
}

/// A process tree that ends when this is dropped.
#[derive(Debug)]
pub(super) struct Tree {
    pub root: Child,
    lifeline: UnixStream,
}

impl Drop for Tree {
    fn drop(&mut self) {
        // Both fail only if the tree has gone already.
        let _ = self.lifeline.shutdown(Shutdown::Both);
        let _ = self.root.wait();
    }
}

/// Starts `command`, and returns a listener for each of the network's ports, in order.
pub(super) fn spawn(
    mut command: Command,
    network: Option<Network>,
) -> io::Result<(Tree, Vec<TcpListener>)> {
    let (lifeline, far_end) = UnixStream::pair()?;
    let far_fd = far_end.as_raw_fd();
    let listeners = network.as_ref().map_or(0, |network| network.ports.len());
    let namespaces = network.map(platform::Namespaces::new);
    let prepare = move || {
        nix::unistd::setsid()?;
        platform::prepare(namespaces.as_ref(), far_fd)?;
        Ok(fork_under_supervisor(far_fd, namespaces.is_some())?)
    };
    // SAFETY: `prepare` makes only system calls, on data that was allocated before the fork.
    unsafe { command.pre_exec(prepare) };
    let tree = Tree { root: command.spawn()?, lifeline };
    drop(far_end);
    let listeners = (0..listeners).map(|_| platform::receive_listener(&tree.lifeline));
    let listeners = listeners.collect::<io::Result<_>>()?;
    Ok((tree, listeners))
}

/// Why a network namespace cannot be made.
#[derive(Debug, Clone)]
pub(super) struct NoNamespace(pub String);

/// Tries the whole procedure once, since a kernel may allow one step and refuse the next.
pub(super) fn namespaces_work() -> Result<(), NoNamespace> {
    static ANSWER: OnceLock<Result<(), NoNamespace>> = OnceLock::new();
    let attempt = || {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", ":"]).env_clear().stdin(Stdio::null());
        let network = Network { loopback: true, ports: vec![25] };
        spawn(command, Some(network)).map(drop).map_err(|error| NoNamespace(error.to_string()))
    };
    ANSWER.get_or_init(attempt).clone()
}

/// Returns only in the process that is to execute the command.
fn fork_under_supervisor(lifeline: RawFd, in_namespace: bool) -> nix::Result<()> {
    extern "C" fn interrupt_poll(_: c_int) {}
    let handler: extern "C" fn(c_int) = interrupt_poll;

    // SAFETY: this process has one thread, and the calls take plain numbers or pointers to locals.
    // The descriptors are closed under their owners, but the supervisor never returns to them.
    unsafe {
        libc::signal(libc::SIGCHLD, handler as libc::sighandler_t);
        let command = Errno::result(libc::fork())?;
        if command == 0 {
            return Errno::result(libc::setpgid(0, 0)).map(drop);
        }
        libc::setpgid(command, command);
        libc::dup2(lifeline, 0);
        platform::close_from(1);
        let code = wait_for_either_end(command);
        if !in_namespace {
            libc::kill(-command, libc::SIGKILL);
            libc::kill(command, libc::SIGKILL);
            platform::kill_orphans();
        }
        libc::_exit(code)
    }
}

/// Reaps children until `command` ends or the lifeline, now descriptor 0, closes.
fn wait_for_either_end(command: pid_t) -> c_int {
    let mut lifeline = libc::pollfd { fd: 0, events: libc::POLLIN, revents: 0 };
    let mut status = 0;
    loop {
        // SAFETY: the pointer is to a local.
        match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            ended if ended == command => return exit_code(status),
            orphan if orphan > 0 => continue,
            _ => {}
        }
        // SAFETY: the pointer is to one local `pollfd`.
        if unsafe { libc::poll(&mut lifeline, 1, POLL_MILLISECONDS) } > 0 {
            return 128 + libc::SIGKILL;
        }
    }
}

/// A wait status as a shell reports it.
fn exit_code(status: c_int) -> c_int {
    if libc::WIFSIGNALED(status) { 128 + libc::WTERMSIG(status) } else { libc::WEXITSTATUS(status) }
}

/// # Safety
/// The owners of these descriptors must never run again.
unsafe fn close_one_by_one(first: c_int) {
    // SAFETY: the caller's promise.
    unsafe {
        for fd in first..libc::getdtablesize().min(1 << 16) {
            libc::close(fd);
        }
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::CStr;
    use std::io::IoSliceMut;
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::{mem, ptr};

    use nix::fcntl::{OFlag, open};
    use nix::sched::{CloneFlags, unshare};
    use nix::sys::socket::{
        AddressFamily, Backlog, ControlMessageOwned, MsgFlags, SockFlag, SockType, SockaddrIn,
        bind, listen, recvmsg, socket,
    };
    use nix::sys::{prctl, signal::Signal, stat::Mode};
    use nix::unistd::{getegid, geteuid, read, write};

    use super::*;

    pub(super) struct Namespaces {
        network: Network,
        user_map: String,
        group_map: String,
    }

    impl Namespaces {
        /// The user keeps their own ids inside, so that files keep their owners.
        pub(super) fn new(network: Network) -> Self {
            let (user, group) = (geteuid(), getegid());
            let (user_map, group_map) = (format!("{user} {user} 1"), format!("{group} {group} 1"));
            Namespaces { network, user_map, group_map }
        }
    }

    /// Returns in the process that is to be the supervisor.
    pub(super) fn prepare(namespaces: Option<&Namespaces>, lifeline: RawFd) -> nix::Result<()> {
        if let Some(namespaces) = namespaces {
            enter(namespaces, lifeline)?;
        }
        // The supervisor is a copy of yesman, whose environment may hold a provider's key.
        prctl::set_dumpable(false)?;
        prctl::set_no_new_privs()?;
        if namespaces.is_some() { fork_first_process() } else { prctl::set_child_subreaper(true) }
    }

    fn enter(namespaces: &Namespaces, lifeline: RawFd) -> nix::Result<()> {
        let network_and_mounts = CloneFlags::CLONE_NEWNET | CloneFlags::CLONE_NEWNS;
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWPID | network_and_mounts)?;
        write_file(c"/proc/self/setgroups", "deny")?;
        write_file(c"/proc/self/uid_map", &namespaces.user_map)?;
        write_file(c"/proc/self/gid_map", &namespaces.group_map)?;
        if namespaces.network.loopback {
            raise_loopback()?;
        }
        // A socket stays in the namespace where it was made, whoever holds it.
        for &port in &namespaces.network.ports {
            let listener = tcp_socket()?;
            bind(listener.as_raw_fd(), &SockaddrIn::new(127, 0, 0, 1, port))?;
            listen(&listener, Backlog::MAXCONN)?;
            send_descriptor(lifeline, listener.as_raw_fd())?;
        }
        Ok(())
    }

    /// Only a child joins the new PID namespace. The doorkeeper stays to pass on its exit code.
    fn fork_first_process() -> nix::Result<()> {
        // SAFETY: this process has one thread; the pointers are to locals, literals or null; and
        // the doorkeeper never returns to the owners of the descriptors that it closes.
        unsafe {
            let supervisor = Errno::result(libc::fork())?;
            if supervisor == 0 {
                // For programs that look themselves up by id. Some containers forbid the mount,
                // and the seal does not depend on it.
                let (proc, flags) = (c"proc".as_ptr(), libc::MS_NOSUID | libc::MS_NODEV);
                libc::mount(proc, c"/proc".as_ptr(), proc, flags | libc::MS_NOEXEC, ptr::null());
                return prctl::set_pdeathsig(Signal::SIGKILL);
            }
            close_from(0);
            let mut status = 0;
            while libc::waitpid(supervisor, &mut status, 0) < 0 && Errno::last() == Errno::EINTR {}
            libc::_exit(exit_code(status))
        }
    }

    fn write_file(path: &CStr, text: &str) -> nix::Result<()> {
        write(open(path, OFlag::O_WRONLY, Mode::empty())?, text.as_bytes()).map(drop)
    }

    fn tcp_socket() -> nix::Result<OwnedFd> {
        socket(AddressFamily::Inet, SockType::Stream, SockFlag::SOCK_CLOEXEC, None)
    }

    fn raise_loopback() -> nix::Result<()> {
        let socket = tcp_socket()?;
        // SAFETY: all zeroes is a valid `ifreq`, which is what this request reads.
        unsafe {
            let mut request: libc::ifreq = mem::zeroed();
            request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
            request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
            Errno::result(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request))?;
        }
        Ok(())
    }

    /// nix's `sendmsg` allocates, so it cannot be used here.
    fn send_descriptor(channel: RawFd, descriptor: RawFd) -> nix::Result<()> {
        const SIZE: u32 = size_of::<RawFd>() as u32;
        let mut byte = [0u8];
        let mut data = libc::iovec { iov_base: byte.as_mut_ptr().cast(), iov_len: 1 };
        let mut control = [0u64; 4];
        // SAFETY: `control` is aligned for a `cmsghdr` and has room for one with one descriptor.
        // All the buffers outlive the call.
        unsafe {
            let mut message: libc::msghdr = mem::zeroed();
            message.msg_iov = &mut data;
            message.msg_iovlen = 1;
            message.msg_control = control.as_mut_ptr().cast();
            message.msg_controllen = libc::CMSG_SPACE(SIZE) as _;
            let header = libc::CMSG_FIRSTHDR(&message);
            (*header).cmsg_level = libc::SOL_SOCKET;
            (*header).cmsg_type = libc::SCM_RIGHTS;
            (*header).cmsg_len = libc::CMSG_LEN(SIZE) as _;
            libc::CMSG_DATA(header).cast::<RawFd>().write_unaligned(descriptor);
            Errno::result(libc::sendmsg(channel, &message, 0)).map(drop)
        }
    }

    pub(super) fn receive_listener(channel: &UnixStream) -> io::Result<TcpListener> {
        let mut byte = [0u8];
        let mut data = [IoSliceMut::new(&mut byte)];
        let mut control = nix::cmsg_space!(RawFd);
        let flags = MsgFlags::MSG_CMSG_CLOEXEC;
        let message = recvmsg::<()>(channel.as_raw_fd(), &mut data, Some(&mut control), flags)?;
        match message.cmsgs()?.next() {
            Some(ControlMessageOwned::ScmRights(descriptors)) if descriptors.len() == 1 => {
                // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
                Ok(unsafe { TcpListener::from_raw_fd(descriptors[0]) })
            }
            _ => Err(io::Error::other("no listener came from the namespace")),
        }
    }

    /// # Safety
    /// The owners of these descriptors must never run again.
    pub(super) unsafe fn close_from(first: c_int) {
        // SAFETY: the caller's promise.
        unsafe {
            if libc::syscall(libc::SYS_close_range, first, c_int::MAX, 0) < 0 {
                close_one_by_one(first);
            }
        }
    }

    /// Ends descendants that left the process group. Each falls to the supervisor, a subreaper,
    /// when its parent dies.
    pub(super) fn kill_orphans() {
        while let Some(child) = first_child() {
            // SAFETY: plain numbers and a null pointer, which `waitpid` allows.
            unsafe {
                if libc::kill(child, libc::SIGKILL) < 0 {
                    return;
                }
                libc::waitpid(child, ptr::null_mut(), 0);
            }
        }
    }

    fn first_child() -> Option<pid_t> {
        let file = open(c"/proc/thread-self/children", OFlag::O_RDONLY, Mode::empty()).ok()?;
        let mut buffer = [0u8; 16];
        let length = read(file, &mut buffer).ok()?;
        str::from_utf8(&buffer[..length]).ok()?.split(' ').next()?.parse().ok()
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use super::*;

    pub(super) struct Namespaces;

    impl Namespaces {
        pub(super) fn new(_: Network) -> Self {
            Namespaces
        }
    }

    pub(super) fn prepare(namespaces: Option<&Namespaces>, _: RawFd) -> nix::Result<()> {
        if namespaces.is_some() { Err(Errno::ENOTSUP) } else { Ok(()) }
    }

    pub(super) fn receive_listener(_: &UnixStream) -> io::Result<TcpListener> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// # Safety
    /// The owners of these descriptors must never run again.
    pub(super) unsafe fn close_from(first: c_int) {
        // SAFETY: the caller's promise.
        unsafe { close_one_by_one(first) }
    }

    /// Only Linux hands orphans to an ancestor.
    pub(super) fn kill_orphans() {}
}
