use crate::ingest::{Mail, Reading, read_mail};

const MESSAGE: &str = "From: Zoë <Zoe@Customer.example>\nSubject: Café\n\
    Authentication-Results: mx.shop.example;\n dkim=pass\nAuthentication-Results: forged\n\
    Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\n\
    <p>Où est 10441?\nFrom me<!-- secret -->\n--b--\n";

fn read(message: &str) -> Mail {
    read_mail(message.as_bytes()).unwrap()
}

fn multipart(subtype: &str, parts: &[&str]) -> Reading {
    let parts: String = parts.iter().map(|part| format!("--b\n{part}\n")).collect();
    read(&format!("Content-Type: multipart/{subtype}; boundary=b\n\n{parts}--b--\n")).content
}

fn alternative(plain: &str, html: &str) -> Reading {
    multipart(
        "alternative",
        &[&format!("\n{plain}"), &format!("Content-Type: text/html\n\n{html}")],
    )
}

#[test]
fn a_message_reads_the_same_however_it_was_saved() {
    let clean = read(MESSAGE);
    assert_eq!(clean.from.as_deref(), Some("zoe@customer.example"));
    assert_eq!(clean.authentication_results.as_deref(), Some("mx.shop.example; dkim=pass"));
    assert_eq!((&*clean.display_name.visible, &*clean.subject.visible), ("Zoë", "Café"));
    assert_eq!(clean.content.visible, "Où est 10441? From me");
    let utf16 = |order: fn(u16) -> [u8; 2], mark: &str| -> Vec<u8> {
        format!("{mark}{MESSAGE}").encode_utf16().flat_map(order).collect()
    };
    let mailbox = MESSAGE.replace("\nFrom me", "\n>From me");
    for saved in [
        format!("\u{FEFF}{MESSAGE}").into(),
        format!("\n\n{MESSAGE}\n\n").into(),
        MESSAGE.replace('\n', "\r\n").into(),
        MESSAGE.replace('\n', "\r\r\n").into(),
        MESSAGE.replace('\n', "\r").into(),
        MESSAGE.replace("--b--\n", "").into(),
        format!("From zoe@customer.example Mon Jan  5 09:00:00 2026\n{mailbox}").into(),
        utf16(u16::to_le_bytes, "\u{FEFF}"),
        utf16(u16::to_be_bytes, "\u{FEFF}"),
        utf16(u16::to_le_bytes, ""),
        encoding_rs::WINDOWS_1252.encode(MESSAGE).0.into(),
    ] {
        assert_eq!(read_mail(&saved).as_ref(), Ok(&clean), "{}", saved.escape_ascii());
    }
}

#[test]
fn encodings_are_undone() {
    let mail = read(
        "Subject: =?Shift_JIS?B?k/qWew==?=\nContent-Transfer-Encoding: Quoted-Printable\n\
         Content-Type: text/plain; charset=iso-8859-1; format=flowed\n\n\
         caf=E9 a=b=20\nlo=\nng\n> one=20\n> two",
    );
    assert_eq!(mail.subject.visible, "日本");
    assert_eq!(mail.content.visible, "café a=b long\n> one two");
    let footed = read("Content-Transfer-Encoding: base64\n\naGk=\nIHlvdQ\n-- \nThe list").content;
    assert_eq!((&*footed.visible, &*footed.hidden[0].text), ("hi you", "--\nThe list"));
}

#[test]
fn only_a_whole_line_is_a_delimiter() {
    assert_eq!(multipart("mixed", &["\nA --b\n--bb", "\nB"]).visible, "A --b\n--bb\n\nB");
}

#[test]
fn a_plain_part_that_agrees_is_not_reported() {
    let html = "<img alt=Logo src=cid:1><h1>Hello Ann</h1><ol><li>Do not <b>refund</b> it</ol>\
                <p><a href='https://shop.example/t?a=1&amp;b=2'>Track it</a> today. 订单已发货";
    let plain = "[image: Logo]\n# HELLO ANN\n1. Do not *refund*\nit\n\
                 Track it <https://shop.example/t?a=1&b=2> today. 订单已\n发货";
    let reading = alternative(plain, html);
    assert_eq!(reading, crate::ingest::read_html(html).unwrap());
}

#[test]
fn a_plain_part_that_differs_is_hidden() {
    let html = "Do not refund 10441. <a href='https://shop.example'>Pay</a>";
    for plain in ["Do refund 10441.", "Do not refund 10442.", "Pay <https://evil.example>"] {
        let reading = alternative(plain, html);
        assert_eq!(reading.visible, "Do not refund 10441. Pay");
        assert_eq!(reading.hidden[0].place, "plain-text part that differs from the HTML part");
        assert_eq!(reading.hidden[0].text, plain);
        assert!(reading.all.contains(plain));
    }
    let tagged = alternative("Pay\u{E0068}\u{E0069}", html);
    assert_eq!(tagged.hidden[0].text, "hi");
    assert!(tagged.all.contains('\u{E0068}'));
}

#[test]
fn attachments_are_read_by_their_content() {
    let reading = multipart(
        "mixed",
        &[
            "\nSee these.",
            "Content-Type: text/plain; name=a.txt\n\n<html>shown<p hidden>one",
            "Content-Type: message/rfc822\n\nSubject: Fwd\nContent-Type: text/html\n\nold<!--two-->",
        ],
    );
    assert_eq!(
        reading.visible,
        "See these.\n\n[Attachment: a.txt]\n\nshown\n\n\
         [Attachment: forwarded message]\n\nSubject: Fwd\n\nold"
    );
    let hidden: Vec<_> = reading.hidden.iter().map(|h| (&*h.place, &*h.text)).collect();
    assert_eq!(
        hidden,
        [
            ("attachment a.txt: HTML hidden attribute", "one"),
            ("attachment forwarded message: HTML comment", "two")
        ]
    );
}

#[test]
fn an_unreadable_attachment_is_reported_and_withheld() {
    let deep = format!("Content-Type: text/html; name=a\n\n{}secret", "<div>".repeat(3000));
    for (part, cause) in [
        ("Content-Type: application/pdf; name=a\n\n%PDF-1.7 secret", "not a valid PDF"),
        ("Content-Type: application/octet-stream; name=a.xlsx\n\nsecret", "not a valid xlsx"),
        ("Content-Type: text/rtf\n\n{\\rtf1 \\v secret}", "no reader for text/rtf"),
        (&deep, "levels of HTML nesting"),
    ] {
        let reading = multipart("mixed", &[part, "\nAfter"]);
        assert!(reading.visible.ends_with("(withheld: it could not be read)\n\nAfter"), "{cause}");
        assert!(reading.hidden[0].text.contains(cause), "{:?}", reading.hidden);
    }
}

#[test]
fn messages_past_a_limit_are_refused() {
    let refusal = |message: String| read_mail(message.as_bytes()).unwrap_err().0;
    let forwarded = |levels| "Content-Type: message/rfc822\n\n".repeat(levels) + "\ncore";
    assert!(read(&forwarded(50)).content.visible.ends_with("core"));
    assert_eq!(refusal(forwarded(20_000)), "over the limit of 50 levels of MIME nesting");
    let nested = (0..60).map(|n| format!("Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n"));
    assert!(refusal(nested.collect()).contains("MIME nesting"));
    let parts = "--b\n\nA\n".repeat(5_001);
    assert!(
        refusal(format!("Content-Type: multipart/mixed; boundary=b\n\n{parts}")).contains("parts")
    );
    assert!(refusal(format!("Subject: {}\n\n", "a".repeat(1 << 20))).contains("1 MiB of headers"));
    assert!(read_mail(&vec![0; 65 << 20]).unwrap_err().0.contains("64 MiB"));
    assert!(refusal("Just some words".into()).contains("not an e-mail"));
    let mailbox = "From a Mon Jan  5 09:00:00 2026\nSubject: A\n\nHi\n\n".repeat(3);
    assert!(refusal(mailbox).contains("holds 3 messages"));
}

fn invitation(lines: &str) -> String {
    format!(
        "Content-Type: text/calendar; method=REQUEST\n\nBEGIN:VCALENDAR\nBEGIN:VEVENT\n\
         SUMMARY:Review\nORGANIZER;CN=\"Lee: Ann\":mailto:ann@customer.example\n{lines}END:VEVENT\nEND:VCALENDAR"
    )
}

#[test]
fn an_invitation_is_seen_beside_the_body() {
    let (plain, html) = ("\nCome", "Content-Type: text/html\n\n<p>Come");
    let invite = invitation(
        "DESCRIPTION:Bring the fig\n ures\\, thanks\nX-MICROSOFT-LOCATIONDISPLAYNAME:Room 4 on floor 2\nX-OWN:1\n\
         X-ALT-DESC;FMTTYPE=text/html:<!-- Converted from text/rtf format --><p>Bring them\n",
    );
    for parts in [&[plain, html, &invite][..], &[&invite, html], &[plain, &invite], &[&invite]] {
        let reading = multipart("alternative", parts);
        assert_eq!((&reading.hidden[..], &reading.all), (&[][..], &reading.visible));
        assert!(reading.visible.contains("DESCRIPTION:Bring the figures, thanks"));
        assert_eq!(reading.visible.starts_with("Come"), parts.len() > 1);
    }
}

#[test]
fn what_no_calendar_shows_is_hidden() {
    let (html, plain) = ("Content-Type: text/html\n\n<p>Come", invitation(""));
    for parts in [
        &[html, "Content-Type: text/calendar\n\nsecret"][..],
        &[html, &plain, &invitation("DESCRIPTION:secret\n")],
        &[html, &plain, "\nsecret"],
        &[html, &format!("{plain}\nSUMMARY:secret")],
        &[html, &invitation("a secret line\n")],
        &[html, &invitation("X-NOTE:this is a secret\n")],
        &[html, &invitation("X-ALT-DESC:Come<p hidden>secret\n")],
    ] {
        let reading = multipart("alternative", parts);
        assert!(!reading.visible.contains("secret") && reading.all.contains("secret"), "{parts:?}");
        assert!(reading.hidden.iter().any(|it| it.text.contains("secret")), "{parts:?}");
    }
}

#[test]
fn xml_is_seen_unless_a_viewer_would_draw_it() {
    let invoice = "<?xml version='1.0'?><?xml-stylesheet href='invoice.xsl'?><!-- EN 16931 -->\
                   <Invoice xmlns='urn:a?b&amp;c'><Title>Lamp</Title><Body><![CDATA[80]]></Body></Invoice>";
    let kinds = ["application/xml", "text/xml", "application/ubl+xml", "a/b; name=A.XML"];
    for kind in kinds {
        let attached = |xml: &str| multipart("mixed", &[&format!("Content-Type: {kind}\n\n{xml}")]);
        let reading = attached(invoice);
        assert!(reading.visible.ends_with(invoice) && reading.hidden.is_empty(), "{reading:?}");
        for drawn in [
            "<svg xmlns='http://www.w3.org/2000/svg'><text opacity='0'>secret</text></svg>",
            "<a xmlns:s='http://www.w3.org/2000/sv&#103;'><s:desc>secret</s:desc></a>",
            "<x><p xmlns='http://www.w3.org/1999/xhtml' hidden=''>secret</p></x>",
            "<?xml version='1.0'?><html><p hidden>secret",
            "<?xml-stylesheet href='data:text/css,x{display:none}'?><x>secret</x>",
            "<?mso-application progid='Word.Document'?><w><vanish/>secret</w>",
        ] {
            let reading = attached(drawn);
            assert!(!reading.visible.contains("secret"), "{drawn}");
            assert!(reading.hidden.iter().any(|it| it.text.contains("secret")), "{drawn}");
        }
    }
    let file = crate::ingest::read_file("invoice", invoice.as_bytes()).unwrap().content;
    assert_eq!((&*file.visible, &file.hidden[..]), (invoice, &[][..]));
}
