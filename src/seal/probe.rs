//! Proves the seal from inside. The only address that a probe tries is 127.0.0.1, on a port
//! that yesman itself has opened.

use std::io::{self, BufRead, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use nix::errno::Errno;
use serde::{Deserialize, Serialize};

use super::{Launch, Seal};
use crate::input::{Check, Error};

const INSIDE_PORT: u16 = 18700;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
struct Question {
    port: u16,
}

#[derive(Serialize, Deserialize)]
struct Observation {
    /// Why the connection failed, or 0.
    errno: i32,
    /// The interface of each route that is not loopback's, if the tables could be read.
    routes: Option<Vec<String>>,
    variables: Vec<String>,
}

impl Observation {
    fn connection(&self) -> String {
        match self.errno {
            0 => "connected".into(),
            errno => format!("{:?}", Errno::from_raw(errno)),
        }
    }
}

/// The half that runs inside the seal: answers questions until its input ends.
pub(crate) fn answer_from_inside() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let question: Question = serde_json::from_str(&line?)?;
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, question.port));
        let error = TcpStream::connect_timeout(&address, CONNECT_TIMEOUT).err();
        let observation = Observation {
            errno: error.map_or(0, |error| error.raw_os_error().unwrap_or(Errno::ETIMEDOUT as i32)),
            routes: routes(),
            variables: std::env::vars_os().map(|(name, _)| name.to_string_lossy().into()).collect(),
        };
        writeln!(io::stdout(), "{}", serde_json::to_string(&observation)?)?;
    }
    Ok(())
}

fn routes() -> Option<Vec<String>> {
    let four = std::fs::read_to_string("/proc/self/net/route").ok()?;
    let six = std::fs::read_to_string("/proc/self/net/ipv6_route").unwrap_or_default();
    let four = four.lines().skip(1).filter_map(|route| route.split_whitespace().next());
    let six = six.lines().filter_map(|route| route.split_whitespace().next_back());
    Some(four.chain(six.filter(|interface| *interface != "lo")).map(String::from).collect())
}

/// Starts `inside`, a command that calls [`answer_from_inside`], as any guard or agent is started.
pub(crate) async fn examine(seal: &Seal, inside: &[String]) -> Result<Vec<Check>, Error> {
    let failed = |error: io::Error| Error::new(error.to_string());
    let parent = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
    let parent_port = parent.local_addr().map_err(failed)?.port();
    let sealed = Launch { command: inside.to_vec(), ..Launch::default() };
    let served = Launch { ports: vec![INSIDE_PORT], ..sealed.clone() };
    let down = Launch { loopback_down: true, ..sealed.clone() };

    let up = observe(seal, &served, parent_port).await?;
    let mut checks = Vec::new();
    let mut check = |claim, holds, seen: String| checks.push(Check::new(claim, holds, seen));
    if seal.has_namespace() {
        let down = observe(seal, &down, parent_port).await?;
        let unreachable = down.errno == Errno::ENETUNREACH as i32;
        check("with loopback down, a connection fails", unreachable, down.connection());
        check("with loopback up, a connection succeeds", up.errno == 0, up.connection());
        let (empty, routes) = match &up.routes {
            Some(routes) => (routes.is_empty(), format!("{} routes", routes.len())),
            None => (false, "unreadable".into()),
        };
        check("the routing table is empty", empty, routes);
        let outward = observe(seal, &sealed, parent_port).await?;
        let claim = "a listener on the parent's loopback cannot be reached";
        check(claim, outward.errno != 0, outward.connection());
    }
    let present: Vec<_> =
        up.variables.iter().filter(|name| seal.forbidden.contains(name)).cloned().collect();
    let seen = match present.as_slice() {
        [] => format!("none of {} names is set", seal.forbidden.len()),
        names => names.join(", "),
    };
    check("secrets and provider keys are absent", present.is_empty(), seen);
    Ok(checks)
}

/// Has a new child connect to the listener that the launch asks for, or else to the parent's.
async fn observe(seal: &Seal, launch: &Launch, parent_port: u16) -> Result<Observation, Error> {
    let mut port = parent_port;
    let started = seal.start(launch, |ports| {
        port = ports.first().copied().unwrap_or(parent_port);
        Vec::new()
    });
    let (mut process, _listeners) =
        started.map_err(|failure| Error::new(format!("the probe {failure}")))?;
    match process.ask(&Question { port }, ANSWER_TIMEOUT).await {
        Ok(observation) => Ok(observation),
        Err(failure) => {
            Err(Error::new(format!("the probe {}", process.describe_failure(&failure).await)))
        }
    }
}
