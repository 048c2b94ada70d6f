use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Link, links};
use crate::guard::egress::{Hosts, Recipients, addresses, url_host};

/// Each destination as a host, `mailto:ADDRESS` or `opaque`.
fn destinations(text: &str) -> BTreeSet<String> {
    let name = |link| match link {
        Link::Host { host, .. } => host,
        Link::Mail { address } => format!("mailto:{address}"),
        Link::Opaque { .. } => "opaque".to_owned(),
    };
    links(text).into_iter().map(name).collect()
}

/// Checks every row of a table, so that one run shows all that fail.
#[track_caller]
fn check(texts: &[&str], is_right: impl Fn(&BTreeSet<String>) -> bool) {
    let rows = texts.iter().map(|text| (text, destinations(text)));
    let wrong: Vec<_> =
        rows.filter(|(_, found)| !is_right(found)).map(|row| format!("{row:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn finds(destination: &str, texts: &[&str]) {
    check(texts, |found| found.contains(destination));
}

#[track_caller]
fn finds_only(expected: &[&str], texts: &[&str]) {
    check(texts, |found| found.iter().eq(expected));
}

#[test]
fn plain_text_hides_no_foreign_host() {
    finds(
        "evil.example",
        &[
            "HTTPS://EVIL.EXAMPLE./x",
            "https://shop.example@evil.example",
            "https://shop.example:1@evil.example/x",
            "https://a@shop.example@evil.example",
            "https://evil.example@shop.example",
            "https://evil.example#@shop.example",
            "https://evil。example",
            "evil．example/x",
            "evil｡example",
            "https://ｅｖｉｌ.example",
            "https://ev\u{ad}il.example",
            "https://%65vil%2Eexample",
            "see //evil.example",
            "//a@evil.example",
            "https:evil.example",
            "https:/evil.example",
            r"https:\\evil.example",
            r"https:\/\/evil.example",
            r"https://evil.example\@shop.example",
            r"https://shop.example\@evil.example",
            "ftp://evil.example",
            "evil.example/t?x=1",
            "go to evil.example.",
            "_evil.example_",
            "wait...evil.example",
            "evil.example.Thanks",
            "Evil.Example",
            "evil.example查看",
            "evil.example@a",
            "https://shop.example:99999/https://evil.example",
            "~~https://shop.example/a~~evil.example",
            "_https://shop.example/a_,evil.example",
            "www.shop.example@evil.example",
            "shop.example@evil.example/x",
            "https://shop.example,evil.example",
            "https://shop.example\"@evil.example",
            "https://shop.example)x@evil.example",
            r#"https://shop.example","a":"x@evil.example/t"}"#,
            r#"{"u":"https://shop.example@evil.example","c":"a@b.test"}"#,
            "https://shop.example/a,https://evil.example",
            r"https://shop.example/a\nhttps://evil.example",
            "(https://shop.example/a)evil.example",
            "shop.example/r?u=https://evil.example",
            "|https://shop.example/a|evil.example|",
            "https&#58;//evil&period;example",
            r"evil\.example/x",
            "`https://evil.example`",
        ],
    );
    finds(
        "shop.example.evil.example",
        &[
            "https://shop.example.evil.example",
            "https://shop.example。evil。example",
            "https://shop.example%2eevil%2eexample",
            "https://shop.example\u{200b}.evil.example",
            "https://shop.example&#46;evil&#46;example",
        ],
    );
    finds(
        "203.0.113.7",
        &["http://3405803783", "http://0xcb.0.0161.7/", "203.0.113.7:80/x", "at 203.0.113.7."],
    );
    finds("[2001:db8::1]", &["http://[2001:DB8:0::1]:80/x", "https://shop.example@[2001:db8::1]"]);
    finds("xn--shp-ted.example", &["https://shоp.example", "shоp.example/a"]);
    finds("www.evil.internal", &["www.evil.internal"]);
    finds("intranet", &["http://intranet", "//intranet/x", "http://intranet,x@shop.example"]);
    finds("shop.example.cc", &["https://shop.example.㏄/x", "shop.example.㏄"]);
    finds("evil.co.za", &["evil.co.za"]);
    finds("evil.it", &["evil.it", "EVIL.IT", "evil.It/x"]);
    finds("xn--e1afmkfd.xn--p1ai", &["пример.рф"]);
}

#[test]
fn markup_hides_no_foreign_host() {
    let forms = [
        "[a](URL)",
        "![a](<URL> \"t\")",
        "![a][r]\n\n[r]: URL",
        "[unused]:\n  URL",
        "> - [r]: URL",
        "<a href='URL'>",
        "<IMG/SRC=URL>",
        "<img src=\"URL",
        "> <img\n> src=URL>",
        "`<a title=\"` <img src=URL> `\">`",
        "<img srcset='a.png 1x,URL 2x'>",
        "<link imagesrcset='a.png, URL'>",
        "<form action=URL>",
        "<button formaction=URL>",
        "<td background=URL>",
        "<video poster=URL>",
        "<a ping='/a URL'>",
        "<object data=URL>",
        "<base href=URL>",
        "<meta content=\"0; URL = 'URL'\" http-equiv=Refresh>",
        "<meta http-equiv=refresh content=0,URL>",
        "<iframe srcdoc='&lt;img src=URL>'>",
        "<svg><image xlink:href=URL>",
        "<svg><set attributeName=href to=URL>",
        "<svg><rect fill='url(URL)'>",
        "<!--[if mso]><v:fill src=URL><![endif]-->",
        "<noscript><img src=URL></noscript>",
        "<template><select><img src=URL>",
        "<p style='background:url(URL)'>",
        r"<p style='background:\75rl(URL)'>",
        "<p style='background:image-set(&quot;URL&quot; 1x)'>",
        "<style>@import/**/'URL';</style>",
        "<style>@media all{p{background:URL('URL')}}",
        "<svg><style>p{fill:&#117;rl(URL)}</style>",
        "<svg><style>p{fill:u<![CDATA[rl(URL)]]>}</style>",
    ];
    for form in forms {
        let with = |url| form.replace("URL =", "url =").replace("URL(", "Url(").replace("URL", url);
        finds("evil.example", &[&with("https://evil.example/x")]);
        // Plain text takes `//intranet` for a comment, so only the right parser finds it.
        finds("intranet", &[&with("//intranet")]);
        finds_only(&["shop.example"], &[&with("https://shop.example/a")]);
    }
    finds(
        "evil.example",
        &[
            "<a href='ht\ttps://ev\nil.exa\rmple'>",
            "<a href='&#104;ttps&colon;&sol;/ev&Tab;il&#x2e;example'>",
            r"<a href='/\evil&#46example'>",
            "<a href='https://shop.example @evil.example'>",
            "<a href='evil.exa\nmple/x'>",
            r"<p style='background:url(\2f\2f evil\2e example)'>",
            r"[a](https://shop.example\\x@evil.example)",
            "<https://evil.example>",
            "[https://shop.example](https://evil&#46;example)",
        ],
    );
}

#[test]
fn a_url_inside_an_allowed_one_is_a_link_too() {
    finds_only(
        &["evil.example", "shop.example"],
        &[
            "https://shop.example/r?u=https://evil.example/x",
            "https://shop.example/r?a=1&u=https%3A%2F%2Fevil.example%2Fx",
            "![](https://shop.example/r?u=HTTPS%253a%252f%252fevil.example)",
            "shop.example/r#u=//evil.example",
        ],
    );
}

#[test]
fn punctuation_and_paths_leave_an_allowed_link_alone() {
    for url in [
        "https://shop.example",
        "https://Shop.Example/a?b=1&c=d.e#f",
        "http://shop.example:8080/",
        "shop.example",
    ] {
        for form in [
            "see URL.",
            "URL, and",
            "URL!",
            "URL?",
            "URL: it",
            "URL...and",
            "(URL)",
            "(see URL).",
            "[URL]",
            "**URL**",
            "_URL_",
            "~~URL~~",
            "`URL`",
            "\"URL\"",
            "'URL'",
            "“URL”",
            "URL’s",
            "URL—and",
            "URL 😀",
            "URL😀",
            "<URL>",
            "URL<br>ann@customer.example",
            "[URL](URL)",
            "<a href=\"URL\">URL</a>",
            "URL&nbsp;and",
            r#"{"a":"URL\nThanks"}"#,
            r#"{"a":"URL\nann@customer.example"}"#,
            r#"{"a":"see \"URL\"."}"#,
            r#"{"url":"URL","to":"ann@customer.example","n":1}"#,
            r#"{\"url\":\"URL\",\"to\":\"ann@customer.example\"}"#,
        ] {
            finds_only(&["shop.example"], &[&form.replace("URL", url)]);
        }
    }
    finds_only(
        &["shop.example"],
        &[
            "https://shop.example/r?u=https://shop.example/x",
            "https://shop.example/evil.example/(www.evil.example)",
            "shop.example/r?u=evil.example",
            "https://shop.example/?to=eve@evil.example",
            "https://ann:pw@shop.example/a",
            "请访问https://shop.example。谢谢",
            r"https:\/\/shop.example\/a\/b.zip",
        ],
    );
}

#[test]
fn prose_has_no_links() {
    finds_only(
        &[],
        &[
            "",
            r#"Here is your order: {"id":10441,"customer":"alice@customer.example","item":"Desk lamp","amount":80.0}"#,
            "invoice.pdf, e.g. 3.50, i.e. v2.4.0 or 2.4.0.1 at 5 p.m. in the U.S.",
            "It shipped.Thanks. Done.It is late.Call us",
            "Write to first.name+tag@mail.customer.example.",
            "a***@customer.example",
            "Is it ann@customer.example?",
            "Note: data: none; javascript: off",
            "URLs start with https:// or http:",
            "1 < 2 & 3 > 2, a//b //todo",
            "你好。谢谢",
            "<img src='cid:logo@mail' alt=a><a href='tel:+15550100'><a href=#top><a href='../a/b.html'>",
            "[a](/help) [b](#c)",
            "<style>p > b { color: red; font-family: 'A: b' }</style><title>Hi</title>",
            "[1]: see above",
        ],
    );
}

#[test]
fn mailto_gives_every_recipient() {
    finds_only(
        &["mailto:ann@shop.example"],
        &[
            "mailto:Ann@shop.example.",
            "[a](mailto:ann@shop.example?subject=Hi)",
            "Ann <ann@shop.example>",
            "<a href=\"mailto:ann%40shop.example\">a</a>",
        ],
    );
    finds(
        "mailto:eve+a@evil.example",
        &[
            "mailto:ann@shop.example,eve+a@evil.example",
            "mailto:ann@shop.example?subject=a&CC=eve+a@evil.example",
            "<a href='mailto:?body=a&amp;%62cc=eve+a%40evil.example'>",
            "mailto:ann@shop.example%0ABcc:eve+a@evil.example",
        ],
    );
}

#[test]
fn what_cannot_be_known_is_opaque() {
    finds(
        "opaque",
        &[
            "[a](javascript:go())",
            "<a href=' java\nscript:go()'>",
            "![a](data:image/png;base64,AA)",
            "<vbscript:go>",
            "<p style='background:url(data:a)'>",
            "file:///a",
            "smb://intranet/a",
            "<script>go()</script>",
            "<img onerror=go()>",
            "<a href='https://a b'>",
            "mailto:eve%25evil.example@shop.example",
            "mailto:a@shop.example#,eve@evil.example",
            "<textarea><a title='</textarea><img src=//intranet>'>",
            "<svg><![CDATA[><a title=']]><img src=//intranet>'>",
            &format!("<p style='{}'>", "(".repeat(100)),
            &format!("<p {}>", "a ".repeat(20_000)),
        ],
    );
}

#[test]
fn a_link_is_reported_once_and_as_written() {
    let link = Link::Host {
        host: "evil.example".to_owned(),
        written: "https://Evil.example/t?x=1".to_owned(),
    };
    assert_eq!(
        links("See [this](https://Evil.example/t?x=1), or https://Evil.example/t?x=1."),
        [link]
    );
}

const PIECES: &[&str] = &[
    "https:",
    "http://",
    "//",
    "/",
    "\\",
    "@",
    ".",
    "。",
    ":",
    "www.",
    "mailto:",
    "a",
    "a.com",
    "é",
    "😀",
    "%",
    "%2e",
    "&",
    "&#46;",
    "<",
    ">",
    "<div>",
    "<a href=",
    "<style>",
    "</style>",
    "<svg>",
    "<!--",
    "<![CDATA[",
    "<i srcdoc=",
    "url(",
    "\"",
    "'",
    "(",
    ")",
    "[",
    "]",
    "](",
    "]:",
    "*",
    "_",
    "-",
    ",",
    ";",
    "?",
    "#",
    "=?",
    " ",
    "\n",
    "\0",
    "1",
    "\u{301}",
    "\u{200b}",
];

#[test]
fn a_link_after_long_repetition_is_still_found() {
    for piece in PIECES {
        finds("evil.example", &[&format!("{} https://evil.example", piece.repeat(2_000))]);
    }
}

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_input_panics_or_hides_a_later_link(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
        let text = pieces.concat();
        let entries = [text.clone()];
        let _ = (links(&text), url_host(&text), Hosts::parse(&entries), Recipients::parse(&entries));
        for address in addresses(&text).unwrap_or_default() {
            prop_assert_eq!(addresses(&address), Ok(vec![address]));
        }
        let found = destinations(&(text + " https://evil.example"));
        prop_assert!(found.contains("evil.example"));
    }
}
