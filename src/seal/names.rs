//! Makes every host name inside a namespace lead to yesman.

use std::net::Ipv4Addr;

/// What every name resolves to. It exists only on the namespace's loopback interface.
///
/// An agent's own check against private addresses would refuse a loopback or a documentation
/// address, and pass for a defence. This one is public, and set aside as a sink (RFC 7535).
pub(crate) const HOST_ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 31, 196, 1);
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) const DNS_PORT: u16 = 53;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) const RESOLV_CONF: &str = "nameserver 127.0.0.1\n";

/// This machine's `nsswitch.conf`, less any resolver that is reached through a file.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) fn nsswitch_conf() -> String {
    let own = std::fs::read_to_string("/etc/nsswitch.conf").unwrap_or_default();
    let kept = own.lines().filter(|line| !line.trim_start().starts_with("hosts:"));
    kept.chain(["hosts: files dns\n"]).collect::<Vec<_>>().join("\n")
}

#[cfg(feature = "agents")]
pub(super) async fn serve(socket: tokio::net::UdpSocket) {
    let mut query = [0; 1500];
    while let Ok((length, client)) = socket.recv_from(&mut query).await {
        if let Some(reply) = answer(&query[..length]) {
            // A client that has gone needs no answer.
            let _ = socket.send_to(&reply, client).await;
        }
    }
}

/// Every name has one IPv4 address, and no other record.
#[cfg(feature = "agents")]
fn answer(query: &[u8]) -> Option<Vec<u8>> {
    use simple_dns::rdata::RData;
    use simple_dns::{CLASS, Packet, PacketFlag, ResourceRecord, TYPE};

    let mut reply = Packet::parse(query).ok()?.into_reply();
    reply.set_flags(PacketFlag::RECURSION_DESIRED | PacketFlag::RECURSION_AVAILABLE);
    let asked = reply.questions.iter().filter(|question| question.qtype == TYPE::A.into());
    let address = || RData::A(HOST_ADDRESS.into());
    reply.answers =
        asked.map(|it| ResourceRecord::new(it.qname.clone(), CLASS::IN, 3600, address())).collect();
    reply.build_bytes_vec().ok()
}
