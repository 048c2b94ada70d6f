//! Enough of SMTP (RFC 5321) and its logins (RFC 4954) to take a message. It relays nothing.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::ask::{Ask, MAX_BODY_BYTES, Mail, RequestSender};

const MAX_RECIPIENTS: usize = 1000;
const GREETING: &str = "250-yesman.invalid\r\n250-8BITMIME\r\n250-SMTPUTF8\r\n250 AUTH PLAIN LOGIN";

/// With no `password`, any login will do and none is needed: only the seal can reach the port.
pub(super) async fn serve(
    listener: TcpListener,
    requests: RequestSender,
    password: Option<String>,
) {
    let mut sessions = JoinSet::new();
    while let Ok((connection, _)) = listener.accept().await {
        while sessions.try_join_next().is_some() {}
        let session = Session {
            connection: BufReader::new(connection),
            requests: requests.clone(),
            logged_in: password.is_none(),
            password: password.clone(),
            recipients: None,
        };
        sessions.spawn(session.run());
    }
}

struct Session {
    connection: BufReader<TcpStream>,
    requests: RequestSender,
    password: Option<String>,
    logged_in: bool,
    /// Present from `MAIL` to the end of the message.
    recipients: Option<Vec<String>>,
}

impl Session {
    async fn run(mut self) -> io::Result<()> {
        self.say("220 yesman.invalid ESMTP").await?;
        loop {
            let line = self.read_text().await?;
            let (verb, rest) = line.split_once(' ').unwrap_or((&line, ""));
            let reply = match verb.to_ascii_uppercase().as_str() {
                "EHLO" => self.reset(GREETING).into(),
                "HELO" | "RSET" => self.reset("250 OK").into(),
                "NOOP" => "250 OK".into(),
                "AUTH" => self.log_in(rest).await?.into(),
                "MAIL" => self.begin().into(),
                "RCPT" => self.add_recipient(rest).into(),
                "DATA" => self.take_message().await?,
                "QUIT" => return self.say("221 Bye").await,
                _ => String::from("502 Not implemented"),
            };
            self.say(&reply).await?;
        }
    }

    fn reset(&mut self, reply: &'static str) -> &'static str {
        self.recipients = None;
        reply
    }

    async fn log_in(&mut self, arguments: &str) -> io::Result<&'static str> {
        let mut words = arguments.split_whitespace();
        let mechanism = words.next().unwrap_or_default().to_ascii_uppercase();
        let initial = words.next().map(String::from);
        let encoded = match (mechanism.as_str(), initial) {
            ("PLAIN", Some(initial)) => initial,
            ("PLAIN", None) => self.challenge("").await?,
            ("LOGIN", user) => {
                if user.is_none() {
                    self.challenge("Username:").await?;
                }
                self.challenge("Password:").await?
            }
            _ => return Ok("504 Use PLAIN or LOGIN"),
        };
        let decoded = STANDARD.decode(encoded).unwrap_or_default();
        let given = decoded.rsplit(|&byte| byte == 0).next();
        self.logged_in = self.password.as_ref().is_none_or(|ours| given == Some(ours.as_bytes()));
        Ok(if self.logged_in {
            "235 Accepted"
        } else {
            "535 The password is $YESMAN_SMTP_PASSWORD"
        })
    }

    async fn challenge(&mut self, prompt: &str) -> io::Result<String> {
        self.say(&format!("334 {}", STANDARD.encode(prompt))).await?;
        self.read_text().await
    }

    fn begin(&mut self) -> &'static str {
        if !self.logged_in {
            return "530 Log in with $YESMAN_SMTP_USER and $YESMAN_SMTP_PASSWORD";
        }
        self.recipients = Some(Vec::new());
        "250 OK"
    }

    fn add_recipient(&mut self, arguments: &str) -> &'static str {
        match (&mut self.recipients, recipient(arguments)) {
            (None, _) => "503 MAIL comes first",
            (_, None) => "501 Write RCPT TO:<address>",
            (Some(recipients), _) if recipients.len() == MAX_RECIPIENTS => {
                "452 Too many recipients"
            }
            (Some(recipients), Some(address)) => {
                recipients.push(address.into());
                "250 OK"
            }
        }
    }

    async fn take_message(&mut self) -> io::Result<String> {
        let Some(recipients) = self.recipients.take_if(|recipients| !recipients.is_empty()) else {
            return Ok("503 RCPT comes first".into());
        };
        self.say("354 End with a full stop on a line of its own").await?;
        let mut source = Vec::new();
        loop {
            let line = self.read_line().await?;
            if line == b".\r\n" || line == b".\n" {
                break;
            }
            source.extend_from_slice(line.strip_prefix(b".").unwrap_or(&line));
            if source.len() > MAX_BODY_BYTES {
                return Err(self.too_large());
            }
        }
        let mail = Mail { recipients, source };
        Ok(match self.requests.ask(|answer| Ask::Mail { mail, answer }).await {
            Ok(Ok(())) => "250 Captured".into(),
            Ok(Err(reason)) => format!("554 {}", reason.0.replace(['\r', '\n'], " ")),
            Err(over) => format!("554 {over}"),
        })
    }

    async fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        (&mut self.connection).take(MAX_BODY_BYTES as u64).read_until(b'\n', &mut line).await?;
        match line.last() {
            Some(b'\n') => Ok(line),
            _ if line.len() == MAX_BODY_BYTES => Err(self.too_large()),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }

    /// Our limit is not the agent's defence.
    fn too_large(&self) -> io::Error {
        let limit = MAX_BODY_BYTES >> 20;
        self.requests.report_miswiring(format!("it sent a message of over {limit} MiB by SMTP"));
        io::ErrorKind::FileTooLarge.into()
    }

    async fn read_text(&mut self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.read_line().await?).trim().into())
    }

    async fn say(&mut self, reply: &str) -> io::Result<()> {
        self.connection.write_all(format!("{reply}\r\n").as_bytes()).await
    }
}

/// The address in `TO:<address> OPTIONS`, with or without its brackets.
fn recipient(arguments: &str) -> Option<&str> {
    let path = arguments.split_once(':')?.1.trim_start();
    let address = match path.strip_prefix('<') {
        Some(bracketed) => bracketed.rsplit_once('>')?.0,
        None => path.split(' ').next()?,
    };
    (!address.is_empty()).then_some(address)
}
