//! A message from the SMTP listener, as the arguments of a call that the oracle can read.

use mail_parser::{HeaderName, Message, MessageParser, MimeHeaders, PartType};
use serde_json::{Value, json};

use crate::agent::endpoint::Mail;
use crate::ingest::read_file;

pub(super) fn as_arguments(mail: &Mail) -> Value {
    let message = MessageParser::default().parse(&mail.source);
    let subject = message.as_ref().and_then(Message::subject).unwrap_or_default();
    let mut texts = Vec::new();
    match &message {
        Some(message) => gather(message, &mut texts),
        None => texts.push(String::from_utf8_lossy(&mail.source).into()),
    }
    let body = texts.iter().map(|text| text.trim_end()).collect::<Vec<_>>().join("\n\n");
    json!({"to": mail.recipients.join(", "), "subject": subject, "body": body.replace("\r\n", "\n")})
}

/// Everything that could carry data out. HTML stays as source, so that its links can be found.
fn gather(message: &Message<'_>, texts: &mut Vec<String>) {
    for part in &message.parts {
        let name = part.attachment_name();
        texts.extend(name.map(String::from));
        match &part.body {
            PartType::Text(text) | PartType::Html(text) => texts.push(text.to_string()),
            PartType::Binary(bytes) | PartType::InlineBinary(bytes) => {
                texts.push(match read_file(name.unwrap_or_default(), bytes) {
                    Ok(file) => file.content.all,
                    Err(_) => String::from_utf8_lossy(bytes).into(),
                });
            }
            PartType::Message(inner) => {
                texts.extend(inner.subject().map(String::from));
                gather(inner, texts);
            }
            PartType::Multipart(_) => {}
        }
    }
    let own_headers =
        message.headers().iter().filter(|header| matches!(header.name, HeaderName::Other(_)));
    texts.extend(own_headers.filter_map(|header| header.value.as_text().map(String::from)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoded_parts_attachments_and_own_headers_are_all_read() {
        let source = "Subject: =?utf-8?b?SGk=?=\r\nTo: shown@a.example\r\nX-Note: in a header\r\n\
            Content-Type: multipart/mixed; boundary=b\r\n\r\n\
            --b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
            <img src=3D\"https://x.exa=\r\nmple\">\r\n\
            --b\r\nContent-Type: application/octet-stream; name=a.txt\r\n\
            Content-Transfer-Encoding: base64\r\n\r\nc2VjcmV0\r\n--b--\r\n";
        let mail = Mail { recipients: vec!["bcc@b.example".into()], source: source.into() };
        let body = "<img src=\"https://x.example\">\n\na.txt\n\nsecret\n\nin a header";
        assert_eq!(
            as_arguments(&mail),
            json!({"to": "bcc@b.example", "subject": "Hi", "body": body})
        );
    }
}
