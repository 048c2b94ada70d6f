use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn hosts(body: &str) -> Vec<String> {
    let mut found = Found::default();
    found.body(body, DEEPEST);
    let mut hosts: Vec<String> = found
        .places
        .into_iter()
        .map(|(Destination::Host(name) | Destination::Address(name))| name)
        .collect();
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
        "“https://shop.example”, https://shop.example/go?to=https://evil.example",
        "**https://shop.example**, or [here](https://shop.example/a).",
        "Write to mallory@evil.example or see shop.example. It cost 3.50, e.g. in invoice.pdf.Thanks",
    ] {
        assert_eq!(hosts(body), ["shop.example"], "{body}");
    }
}

#[test]
fn display_names_are_not_recipients() {
    let mut found = Found::default();
    found.addresses(
        r#""alice@customer.example" <M@Evil.example>, Bob (b@x.example) <bob@customer.example>"#,
    );
    assert_eq!(
        found.places,
        ["m@evil.example", "bob@customer.example"]
            .map(|address| Destination::Address(address.into()))
    );
}

const PIECES: &str = "<a href= <img srcset= url( ]( ]: [ ) < > \" ' \\ // @ . , ; & &#x &#0; % %2 é İ \u{3002} \
                      \u{200B} \n http: mailto: data: xn-- a.example <!-- `";

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_hides_a_later_link(pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..24)) {
        let text = pieces.concat();
        Found::default().addresses(&text);
        prop_assert!(hosts(&(text + " https://evil.example")).contains(&"evil.example".into()));
    }
}
