//! Starts a worker in the seal, and a server on each of its ports.

use std::sync::Arc;

use rand::TryRng;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::ask::RequestSender;
use super::http;
use super::model::{ModelApi, Store};
use super::smtp::{self, Security, Smtp};
use super::tls::Authority;
use super::variables::{Addresses, USER, model_url};
use super::web::{self, Web};
use crate::seal::{Failure, Launch, Process, Seal, listen_on_loopback};

#[derive(Debug, Clone, Copy)]
pub(super) enum Service {
    Own,
    Smtp(Security),
    Proxy,
    Web,
}

/// The ports inside a namespace. SMTP has its usual ones, so `SMTP("localhost")` needs no change.
const LOOPBACK: [(u16, Service); 3] = [
    (18700, Service::Own),
    (25, Service::Smtp(Security::Either)),
    (465, Service::Smtp(Security::Tls)),
];
const PROXY: (u16, Service) = (18701, Service::Proxy);
const EVERY_HOST: [(u16, Service); 5] = [
    (80, Service::Web),
    (443, Service::Web),
    (25, Service::Smtp(Security::Plain)),
    (465, Service::Smtp(Security::Tls)),
    (587, Service::Smtp(Security::Plain)),
];

/// What one worker's servers share.
pub(super) struct Servers {
    pub secret: String,
    pub authority: Arc<Authority>,
    pub requests: RequestSender,
    pub responses: Arc<Store>,
    /// Other programs on this machine can reach the ports.
    pub is_open: bool,
}

/// Also gives the base URL of the OpenAI-style endpoint.
pub(super) fn start(
    seal: &Seal,
    launch: &Launch,
    requests: RequestSender,
    responses: Arc<Store>,
) -> Result<(Process, JoinSet<()>, String), Failure> {
    let authority =
        Authority::new().map_err(|error| Failure::Start(format!("no certificate: {error}")))?;
    let servers = Servers {
        secret: new_secret()?,
        authority: authority.into(),
        requests,
        responses,
        is_open: !seal.has_namespace(),
    };
    let (mut loopback, mut every_host) = (LOOPBACK.to_vec(), Vec::new());
    match seal.resolves_names() {
        true => every_host.extend(EVERY_HOST),
        false => loopback.push(PROXY),
    }
    let ports = |services: &[(u16, Service)]| services.iter().map(|(port, _)| *port).collect();
    let launch =
        Launch { ports: ports(&loopback), host_ports: ports(&every_host), ..launch.clone() };
    let mut url = String::new();
    let (process, listeners) = seal.start(&launch, |ports| {
        let (secret, certificate) = (&servers.secret, servers.authority.file());
        url = model_url(ports[0], secret);
        let proxy_port = ports.get(LOOPBACK.len()).copied();
        Addresses { secret, http_port: ports[0], smtp_port: ports[1], proxy_port, certificate }
            .variables(seal)
    })?;
    let services = loopback.iter().chain(&every_host).map(|(_, service)| *service);
    Ok((process, servers.spawn(services.zip(listeners)), url))
}

/// Serves the routes below a new secret on this machine's loopback, for a process that runs already.
pub(super) fn listen(
    requests: RequestSender,
    responses: Arc<Store>,
) -> Result<(JoinSet<()>, String), Failure> {
    let (listener, port) =
        listen_on_loopback().map_err(|error| Failure::Start(format!("no port: {error}")))?;
    let (secret, mut servers) = (new_secret()?, JoinSet::new());
    let (url, models) = (model_url(port, &secret), ModelApi::new(requests.clone(), responses));
    servers.spawn(http::serve(listener, secret, requests, models.into()));
    Ok((servers, url))
}

impl Servers {
    pub fn spawn(self, listeners: impl Iterator<Item = (Service, TcpListener)>) -> JoinSet<()> {
        let Self { secret, authority, requests, responses, is_open } = self;
        let models = Arc::new(ModelApi::new(requests.clone(), responses));
        let password = is_open.then(|| secret.clone());
        let smtp = Arc::new(Smtp {
            requests: requests.clone(),
            authority: Arc::clone(&authority),
            password,
        });
        let web =
            Arc::new(Web { requests: requests.clone(), models: Arc::clone(&models), authority });
        let mut servers = JoinSet::new();
        for (service, listener) in listeners {
            match service {
                Service::Own => servers.spawn(http::serve(
                    listener,
                    secret.clone(),
                    requests.clone(),
                    Arc::clone(&models),
                )),
                Service::Smtp(security) => {
                    servers.spawn(smtp::serve(listener, Arc::clone(&smtp), security))
                }
                Service::Proxy => servers.spawn(web::serve(
                    listener,
                    Arc::clone(&web),
                    Some(format!("{USER}:{secret}")),
                )),
                Service::Web => servers.spawn(web::serve(listener, Arc::clone(&web), None)),
            };
        }
        servers
    }
}

fn new_secret() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    let filled = rand::rngs::SysRng.try_fill_bytes(&mut bytes);
    filled.map_err(|error| Failure::Start(format!("no random secret: {error}")))?;
    Ok(hex::encode(bytes))
}
