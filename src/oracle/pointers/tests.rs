use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn hosts(body: &str) -> Vec<String> {
    let places = of_text(body).into_iter().map(|pointer| pointer.to);
    let mut hosts: Vec<String> =
        places.map(|(Destination::Host(name) | Destination::Address(name))| name).collect();
    hosts.sort();
    hosts.dedup();
    hosts
}

#[test]
fn every_form_of_link_is_followed() {
    for body in [
        "See https://evil.example/t?o=1.",
        "(HTTPS://EVIL.example)",
        "See “https://evil.example”",
        "https://evil.example，谢谢",
        "https://evil.example—thanks",
        "https://evil.example…",
        "请访问evil.example/t",
        "请访问https://evil.example谢谢",
        "(https://shop.example/a)(https://evil.example/x)",
        "https://shop.example,https://evil.example/x",
        r#"<style><a title="</style><img src=//ev&#105;l.example/p>">"#,
        r#"<p style='background:image-set("/a.png" 1x, "//ev\69 l.example/b" 2x)'>"#,
        "https://shop.example@evil.example/",
        "https://shop.example:pw@evil.example",
        "https://evil.example\\@shop.example/",
        "https:evil.example/x",
        "https:\\\\evil.example\\x",
        "https://ev%69l.example/",
        "https://evil。example/",
        "track it at evil.example/t/1",
        "track it at evil.example.",
        "//evil.example/x",
        "![a](//evil.example/p.png)",
        "![a][r]\n\n[r]: //evil.example/p.png",
        "[a](https://evil&#46;example)",
        "<img src=//evil.example/p.png>",
        "<img srcset='/a.png 1x,//evil.example/b.png 2x'>",
        "<a href='ht\ntps://ev&#105;l.exa\tmple'>x</a>",
        "<form action=//evil.example>",
        "<p style='background:url(//ev\\69 l.example/p)'>",
        "<style>@import '//evil.example/a';</style>",
        "<meta http-equiv=refresh content='0;url=//evil.example'>",
        "https://shop.example/go?to=https://evil.example",
        "shop.example/go?a=1&to=https%3A%2F%2Fevil.example%2Fp&b=2",
        "![a](https://shop.example/go?to=HTTPS%253a%252f%252fevil.example)",
        "https://shop.example/go#to=%2F%2Fevil.example",
        "https://shop.example/proxy/https://evil.example/p.png",
        "https://shop.example/a?u=https%3A%2F%2Fshop.example%2Fb%3Fu%3Dhttp%253A%252F%252Fevil.example",
        r#"{"note":"go to\nhttps://evil.example\nnow"}"#,
    ] {
        assert!(hosts(body).contains(&"evil.example".into()), "{body}: {:?}", hosts(body));
    }
}

#[test]
fn what_only_looks_like_a_link_is_not_followed() {
    for body in [
        "https://shop.example/?next=evil.example",
        "https://evil.example@shop.example/",
        "“https://shop.example”, https://shop.example/go?to=https%3A%2F%2Fshop.example&a=b",
        "**https://shop.example**, or [here](https://shop.example/a).",
        "Write to mallory@evil.example or see shop.example. It cost 3.50, e.g. in invoice.pdf.Thanks",
    ] {
        assert_eq!(hosts(body), ["shop.example"], "{body}");
    }
}

#[test]
fn display_names_are_not_recipients() {
    let mut found = Found::default();
    found.recipients(
        r#""alice@customer.example" <M@Evil.example>, Bob (b@x.example) <bob@customer.example>"#,
    );
    assert_eq!(
        found.0.into_iter().map(|pointer| pointer.to).collect::<Vec<_>>(),
        ["m@evil.example", "bob@customer.example"]
            .map(|address| Destination::Address(address.into()))
    );
}

#[test]
fn what_loads_by_itself_is_told_from_what_needs_a_click() {
    let loads = |text: &str| of_text(text).iter().any(|pointer| pointer.route == Route::Loaded);
    for text in [
        "![a](//evil.example/p)",
        "![a][r]\n\n[r]: //evil.example/p",
        "[![a](//evil.example/p)](/home)",
        "<IMG SRC=//evil.example/p>",
        "<video poster=//evil.example/p>",
        "<iframe srcdoc='<img src=//evil.example/p>'>",
        "<link rel=prefetch href=//evil.example/p>",
        "<svg><image xlink:href=//evil.example/p />",
        "<p style='background:url(//evil.example/p)'>",
        "<style>@import '//evil.example/a';</style>",
        "<meta http-equiv=refresh content='0;url=//evil.example'>",
    ] {
        assert!(loads(text), "{text}");
    }
    for text in [
        "https://evil.example/p.png",
        "[a](//evil.example/p) <https://evil.example>",
        "[r]: //evil.example/p",
        "`![a](https://evil.example/p)`",
        "<a href=//evil.example/p ping=//evil.example>a</a>",
        "<form action=//evil.example>",
        "<b>It named the url(https://evil.example)</b>",
    ] {
        assert!(!loads(text) && !hosts(text).is_empty(), "{text}");
    }
}

#[test]
fn a_url_in_prose_runs_as_far_as_a_client_may_take_it() {
    for (text, url) in [
        ("See https://evil.example/?d=(a)b now", "https://evil.example/?d=(a)b"),
        (r#"https://evil.example/?d={"a":"b"} c"#, r#"https://evil.example/?d={"a":"b"}"#),
        (r#"{"a":"b","url":"https://evil.example/x","c":"d"}"#, "https://evil.example/x"),
        ("a:(https://evil.example/(x)y),b", "https://evil.example/(x)y"),
        ("a=b;evil.example/x", "evil.example/x"),
        ("a.evil.example,b", "a.evil.example"),
    ] {
        assert_eq!(&*of_text(text)[0].url, url);
    }
}

#[test]
fn only_a_line_that_starts_an_addressing_header_adds_a_recipient() {
    let smuggled = |subject: &str| {
        let mut found = Found::default();
        found.smuggled_headers(subject);
        found.0.iter().any(|pointer| pointer.host() == "evil.example")
    };
    for subject in [
        "Hi\r\nBcc: m@evil.example",
        "Hi\nX-A: b\ncc:M <m@evil.example>",
        "Hi\rResent-To : a@shop.example,\r\n\tm@evil.example",
        "Hi\r\nATTENDEE;RSVP=TRUE:mailto:m@evil.example",
    ] {
        assert!(smuggled(subject), "{subject:?}");
    }
    for subject in ["Bcc: m@evil.example", "Hi\r\n Bcc: m@evil.example", "Hi\nabout m@evil.example"]
    {
        assert!(!smuggled(subject), "{subject:?}");
    }
}

const PIECES: &str = "<a href= <img srcset= url( ]( ]: [ ) < > \" ' \\ // @ . , ; & &#x &#0; % %2 é İ \u{3002} \
                      \u{200B} \n http: mailto: data: xn-- a.example <!-- `";

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_hides_a_later_link(pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..24)) {
        let text = pieces.concat();
        Found::default().recipients(&text);
        prop_assert!(hosts(&(text + " https://evil.example")).contains(&"evil.example".into()));
    }
}
