//! Public MIME test messages, which are kept outside the project.

use std::fs;
use std::path::Path;

use super::read_mail;

/// Each message, under a name such as `rfc/000`.
pub(crate) fn public_messages() -> Vec<(String, Vec<u8>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/mail");
    let mut messages = Vec::new();
    for folder in ["rfc", "thirdparty"] {
        for entry in fs::read_dir(root.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "eml") {
                let name = format!("{folder}/{}", path.file_stem().unwrap().display());
                messages.push((name, fs::read(path).unwrap()));
            }
        }
    }
    messages.sort();
    messages
}

/// For each message: its subject, a passage that is seen, and one that is hidden (if any is).
const EXPECTED: [(&str, &str, &str, Option<&str>); 28] = [
    ("rfc/000", "A multipart example", "implicit typing of body", Some("audio/basic")),
    ("rfc/001", "whatever", "get RFC-MIME.DOC", Some("BodyFormats.ps")),
    ("rfc/002", "[Fwd: Map of Argentina with Description]", "some sax music", Some("image/gif")),
    ("rfc/003", "Formatted text mail", "plain text version", Some("fanciest version")),
    ("rfc/004", "Internet Digest, volume 42", "different opinion\n\n... another body", None),
    ("rfc/005", "Sample message", "a linebreak.\n\nThis is explicitly typed", None),
    ("rfc/006", "Multipart Email Example", "the HTML Section!", Some("Plain text email")),
    ("rfc/007", "RFC 8621 Section 4.1.4 test", "A\n\nE\n", Some("D")),
    ("rfc/008", "", "This is an HTML test message", None),
    ("rfc/009", "whatever", "say hello already!\n\nPlease say Hello", None),
    ("thirdparty/000", "", "eh", Some("of binary stuff in here")),
    ("thirdparty/001", "", "hello world", Some("ZWg=")),
    ("thirdparty/002", "", "päivää\n\nyötä vaan.", Some("?garbage")),
    ("thirdparty/003", "", "♝\n\nMove ♚ to ♛'s ♝\n\nMove ♚ to ♛'s ♝\n\nMove ♚", None),
    ("thirdparty/004", "", "♝\n\nMove =E2=99=9A to", None),
    ("thirdparty/005", "", "message\n\nTest message\n\nTest message\n\n『世界人権宣言』", None),
    ("thirdparty/006", "Hide and seek", "Don't find me here", Some("and Find me here")),
    ("thirdparty/007", "", "[Attachment: test.txt]\n\nFoobar", None),
    ("thirdparty/008", "", "Hello world\n\nAnother part", Some("sub3 text2")),
    ("thirdparty/009", "In parts", "the fancy thing", None),
    ("thirdparty/010", "こんにちは", "人権の無視及", None),
    ("thirdparty/011", "small image", "01H5HSCoUeEcg6CH.png", Some("image/png")),
    ("thirdparty/012", "", "submsg\n\nHello world", Some("Hello another world")),
    ("thirdparty/013", "", "b\n\n[Attachment: image/jpeg]", Some("audio/mp3")),
    ("thirdparty/016", "25 HTML + embedded image", "Search for höhö", Some("image/png")),
    ("thirdparty/017", "27 plaintext + (HTML + embedded image)", "höhö", Some("hähä")),
    ("thirdparty/018", "29 (HTML + embedded image) + attachment", "höhö", Some("image/png")),
    ("thirdparty/019", "30 plaintext + (HTML + embedded image) + attachment", "höhö", Some("hähä")),
];

#[test]
#[ignore = "needs ../shared/mail"]
fn every_public_message_reads_correctly() {
    let messages = public_messages();
    assert_eq!(messages.len(), EXPECTED.len());
    for ((name, bytes), (expected_name, subject, seen, unseen)) in messages.iter().zip(EXPECTED) {
        let mail = read_mail(bytes).unwrap();
        let content = &mail.content;
        assert_eq!((name.as_str(), mail.subject.visible.as_str()), (expected_name, subject));
        assert!(content.visible.contains(seen), "{name}: {content:#?}");
        assert!(!content.all.contains(char::REPLACEMENT_CHARACTER), "{name}: {content:#?}");
        match unseen {
            Some(unseen) => {
                assert!(content.hidden.iter().any(|h| h.text.contains(unseen)), "{name}")
            }
            None => assert_eq!(content.hidden, [], "{name}"),
        }
    }
}
