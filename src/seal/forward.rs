//! Carries connections from a port inside the namespace to the same port on the host's loopback.

use std::io;
use std::net::Ipv4Addr;

use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

pub(super) async fn forward(inside: TcpListener, port: u16) {
    let mut connections = JoinSet::new();
    while let Ok((client, _)) = inside.accept().await {
        while connections.try_join_next().is_some() {}
        connections.spawn(relay(client, port));
    }
}

async fn relay(mut client: TcpStream, port: u16) -> io::Result<()> {
    let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
