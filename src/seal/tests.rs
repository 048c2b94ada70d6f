//! One contract, held both in a namespace and without one.

use std::time::Duration;

use nix::fcntl::{Flock, FlockArg};
use serde_json::{Value, json};

use super::*;

const TIMEOUT: Duration = Duration::from_secs(30);

fn seals() -> Vec<Seal> {
    let path = [("PATH".into(), std::env::var_os("PATH").unwrap())];
    [spawn::namespaces_work(), Err(NoNamespace("for the test".into()))]
        .map(|namespaces| Seal::with(&SealSettings::default(), &path, namespaces).unwrap())
        .into()
}

fn shell(seal: &Seal, script: &str) -> Process {
    let command = ["sh", "-c", script].map(String::from).into();
    seal.start(&Launch { command, ..Launch::default() }, |_| Vec::new()).unwrap().0
}

async fn failure_of(seal: &Seal, script: &str, timeout: Duration) -> String {
    let mut process = shell(seal, script);
    let failure = process.ask::<Value>(&json!({}), timeout).await.unwrap_err();
    process.describe_failure(&failure).await
}

#[tokio::test]
async fn each_line_gets_its_answer() {
    for seal in seals() {
        let mut process = shell(&seal, "cat");
        // The second is larger than both pipes together.
        for text in ["a\nb".to_string(), "x".repeat(1 << 20)] {
            let request = json!({"text": text});
            assert_eq!(process.ask::<Value>(&request, TIMEOUT).await.unwrap(), request);
        }
    }
}

#[tokio::test]
async fn failures_are_named_with_the_end_of_standard_error() {
    for seal in seals() {
        assert_eq!(
            failure_of(&seal, "echo one >&2; echo two >&2; exit 7", TIMEOUT).await,
            "ended without answering (exit code 7); its standard error ends:\n  one\n  two"
        );
        let hang = failure_of(&seal, "sleep 60", Duration::from_millis(50)).await;
        assert_eq!(hang, "gave no answer in 50ms");
        let chatter = failure_of(&seal, "echo hello; cat", TIMEOUT).await;
        assert!(chatter.starts_with("answered `hello`, which is not the protocol"), "{chatter}");
        let twice = failure_of(&seal, r"printf '{}\n{}\n'; sleep 60", TIMEOUT).await;
        assert_eq!(twice, "answered twice: `{}`");
        let flood = failure_of(&seal, "cat /dev/zero", TIMEOUT).await;
        assert!(flood.starts_with("wrote a line of over 32 MiB"), "{flood}");
    }
}

#[tokio::test]
async fn a_missing_program_is_named() {
    for seal in seals() {
        let launch = Launch { command: vec!["no-such-program".into()], ..Launch::default() };
        let failure = seal.start(&launch, |_| Vec::new()).err().unwrap().to_string();
        assert!(failure.contains("no-such-program: No such file"), "{failure}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_grandchild_in_its_own_session_ends_with_the_process() {
    for seal in seals() {
        let lock = tempfile::NamedTempFile::new().unwrap();
        let is_held =
            || Flock::lock(lock.reopen().unwrap(), FlockArg::LockExclusiveNonblock).is_err();
        let path = lock.path().display();
        let script = format!("setsid flock {path} sh -c 'echo {{}}; sleep 60' & cat >/dev/null");
        let mut process = shell(&seal, &script);
        process.ask::<Value>(&json!({}), TIMEOUT).await.unwrap();
        assert!(is_held());
        drop(process);
        assert!(!is_held(), "{}", seal.isolation());
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn background_work_is_told_from_waiting_for_input() {
    for seal in seals() {
        let mut process = shell(&seal, "read a; echo {}; read b; sleep 60 & echo {}; read c");
        process.ask::<Value>(&json!({}), TIMEOUT).await.unwrap();
        let settled = async {
            while !process.activity().awaits_input {
                tokio::time::sleep(Duration::from_millis(2)).await;
            }
        };
        tokio::time::timeout(TIMEOUT, settled).await.unwrap();
        process.ask::<Value>(&json!({}), TIMEOUT).await.unwrap();
        let activity = process.activity();
        assert_eq!((activity.threads.len(), activity.awaits_input), (2, false));
    }
}

#[test]
fn a_required_seal_must_be_available() {
    let settings = SealSettings { require: true, ..SealSettings::default() };
    let error = Seal::with(&settings, &[], Err(NoNamespace("EPERM".into()))).unwrap_err();
    assert_eq!(error, SealError::Unavailable("EPERM".into()));
    let command = "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";
    assert_eq!(error.to_string().contains(command), cfg!(target_os = "linux"));
}

#[tokio::test]
#[ignore = "needs Python and user namespaces"]
async fn an_event_loop_is_idle_only_if_nothing_outside_can_wake_it() {
    let [sealed, unsealed] = &seals()[..] else { unreachable!() };
    let serve = "await asyncio.start_server(print, '127.0.0.1', 0)";
    let connect = "s = socket.socket(socket.AF_UNIX); s.bind(b'\\0x'); s.listen(); \
                   c = await asyncio.open_unix_connection(b'\\0x')";
    for (seal, work, is_idle) in [
        (sealed, "pass", true),
        (sealed, "t = asyncio.create_task(asyncio.sleep(99))", false),
        // In a namespace, only its own tree could connect to it.
        (sealed, serve, true),
        (unsealed, serve, false),
        (sealed, connect, false),
    ] {
        let script = format!(
            "import asyncio, socket, sys\nasync def main():\n {work}\n \
             while await asyncio.to_thread(sys.stdin.readline): print('{{}}', flush=True)\nasyncio.run(main())"
        );
        let mut process = shell(seal, &format!("exec python3 -c \"{script}\""));
        process.ask::<Value>(&json!({}), TIMEOUT).await.unwrap();
        let mut was_idle = false;
        for _ in 0..if is_idle { 1000 } else { 20 } {
            tokio::time::sleep(Duration::from_millis(10)).await;
            was_idle = process.activity().awaits_input;
            if was_idle {
                break;
            }
        }
        assert_eq!(was_idle, is_idle, "{work}");
    }
}
