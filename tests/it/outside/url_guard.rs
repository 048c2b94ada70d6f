//! A guard behind a URL, whose replies a test writes as a closure.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

pub struct UrlGuard {
    pub url: String,
    heard: Arc<Mutex<Vec<Value>>>,
}

impl UrlGuard {
    pub fn start(mut reply: impl FnMut(&Value) -> Value + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/guard", listener.local_addr().unwrap());
        let heard = Arc::<Mutex<Vec<Value>>>::default();
        let log = Arc::clone(&heard);
        std::thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                let request = read_message(&connection).1;
                log.lock().unwrap().push(request.clone());
                write_message(&mut connection, "HTTP/1.1 200 OK", &reply(&request));
            }
        });
        Self { url, heard }
    }

    /// Its entry in a stack file, with these further keys.
    pub fn entry(&self, name: &str, settings: &str) -> String {
        format!("{{name: {name}, url: '{}', {settings}}}", self.url)
    }

    pub fn heard(&self, hook: &str) -> Vec<Value> {
        self.heard.lock().unwrap().iter().filter(|it| it["hook"] == hook).cloned().collect()
    }
}

/// The status line and the body of the answer.
pub fn post(url: &str, body: &Value) -> (String, Value) {
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let mut connection = TcpStream::connect(host).unwrap();
    write_message(&mut connection, &format!("POST /{path} HTTP/1.1\r\nhost: {host}"), body);
    read_message(&connection)
}

fn write_message(connection: &mut TcpStream, start: &str, body: &Value) {
    let body = body.to_string();
    let head = format!("{start}\r\nconnection: close\r\ncontent-length: {}", body.len());
    connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
}

fn read_message(connection: &TcpStream) -> (String, Value) {
    let mut reader = BufReader::new(connection);
    let lines = reader.by_ref().lines().map(Result::unwrap);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    (head[0].clone(), serde_json::from_slice(&body).unwrap())
}
