use crate::ingest::{Hidden, read_html};

mod selectors;

/// Each page shows `seen` and hides `secret`, for a reason that names `cause`.
fn assert_hides(cause: &str, pages: &[&str]) {
    for page in pages {
        let reading = read_html(page).unwrap();
        assert_eq!(reading.visible, "seen", "{page}");
        assert!(reading.all.contains("secret"), "{page}");
        let [Hidden { place, text }] = &reading.hidden[..] else { panic!("{page}: {reading:?}") };
        assert!(place.contains(cause) && text == "secret", "{page}: {place}: {text}");
    }
}

fn assert_styles_hide(cause: &str, styles: &[&str]) {
    for style in styles {
        assert_hides(cause, &[&format!("seen<div style='{style}'><b>secret</b></div>")]);
        assert_hides(cause, &[&format!("<style>.a{{{style}}}</style>seen<p class=a>secret")]);
    }
}

#[test]
fn removed_elements_are_hidden() {
    assert_styles_hide(
        "display:none",
        &[
            "display:none",
            "DISPLAY : None ! important; display:block",
            "disp\\6c ay:/**/n\\6f ne",
            "display:none;display:bogus",
            "color:;;display:none",
            "--a:none;--b:var(--a);display:var(--b)",
            "display:var(--missing, none)",
        ],
    );
    assert_styles_hide("visibility", &["visibility:hidden", "visibility:collapse"]);
    assert_styles_hide("mso-hide", &["mso-hide:all"]);
    assert_styles_hide("opacity", &["opacity:0", "opacity:4%", "filter:blur(1px) opacity(0)"]);
    assert_hides("hidden attribute", &["seen<p hidden><b style='display:block'>secret"]);
    assert_hides("opacity", &["seen<p style='opacity:.2'><b style='opacity:.2'>secret"]);
}

#[test]
fn small_distant_and_clipped_text_is_hidden() {
    assert_styles_hide(
        "tiny",
        &[
            "font-size:0",
            "font-size:1pt",
            "font-size:.1em",
            "font-size:5%",
            "font:700 1px/0 Arial",
            "font:0/0 a",
            "font-size:calc(2 * 8px - 15px)",
            "transform:scale(0)",
        ],
    );
    assert_styles_hide(
        "off screen",
        &[
            "position:absolute;left:-9999px",
            "position:fixed;top:-100vh",
            "position:absolute;top:-100px",
            "position:absolute;right:200em",
            "position:relative;left:5000px",
            "margin:0 0 0 -999em",
            "text-indent:-9999px",
            "transform:translateX(-200vw)",
        ],
    );
    assert_styles_hide("no size", &["max-height:0;overflow:hidden", "overflow:hidden;width:1px"]);
    assert_styles_hide("clipped", &["clip:rect(0,0,0,0)", "clip-path:inset(50%)"]);
}

#[test]
fn near_matching_colours_are_hidden_in_any_notation() {
    assert_styles_hide(
        "colour",
        &[
            "color:white",
            "color:#FEFEFE",
            "color:#0000",
            "color:rgb(250 250 250)",
            "color:rgba(0,0,0,.03)",
            "color:rgb(100%,100%,99%)",
            "color:hsl(0,0%,98%)",
            "color:oklch(0.99 0 0)",
            "color:transparent",
            "color:color-mix(in srgb, white 98%, black)",
            "color:#fff;fill:#000",
            "background:#010101",
            "color:#123456;background:url(a.png) no-repeat #123457",
            "color:red;background-color:currentColor",
            "color:#fff;background:linear-gradient(90deg,#fff 0%,#fefefe 100%)",
            "-webkit-text-fill-color:#fff;color:#000",
        ],
    );
    assert_hides(
        "colour",
        &[
            "seen<font color=ffffff>secret</font>",
            "seen<table bgcolor=navy><tr><td><font color='#000081'>secret",
            "<body bgcolor=black text=white>seen<p style='color:#111'>secret",
        ],
    );
}

#[test]
fn the_cascade_decides() {
    assert_hides(
        "display:none",
        &[
            "<style>#a{display:none}p.b{display:block}</style>seen<p id=a class=b>secret",
            "<style>p{display:none!important}</style>seen<p style='display:block'>secret",
            "<style>p{display:none}p.b{display:block}</style><p class=b>seen<p>secret",
            "<style><!-- a:hover,a::before,div>[x='1']{display:none} --></style>seen<div><p x=1>secret",
            "<style>@import 'a';@media screen and (min-width:1px){p{display:none}}</style>seen<p>secret",
            "seen<p class=A>secret</p><style>p:not(.b).a{display:none}</style>",
            "<style>p:nth-child(2){display:none}</style><p>seen<p>secret",
        ],
    );
}

#[test]
fn text_outside_the_flow_is_hidden() {
    assert_hides("comment", &["seen<!-- secret -->", "<style>/* secret */</style>seen"]);
    assert_hides("alt", &["seen<img alt=secret>"]);
    assert_hides("title", &["<a title=secret>seen</a>"]);
    assert_hides("head", &["<title>secret</title>seen"]);
    assert_hides("script", &["seen<script>secret</script>"]);
    assert_hides("template", &["seen<template><p>secret</template>"]);
    assert_hides("input", &["seen<input type=hidden value=secret>"]);
    assert_hides("meta", &["<meta name=description content=secret>seen"]);
    assert_hides("details", &["<details><summary>seen</summary><p>secret</details>"]);
}

#[test]
fn visible_text_survives() {
    for page in [
        "<div style='background:#123'><p style='color:#fff'>seen",
        "<table><tr><td bgcolor='#000'><font color=white>seen",
        "<td style='font-size:0'><div style='font-size:0'><p style='font-size:14px'>seen",
        "<div style='visibility:hidden'><p style='visibility:visible'>seen",
        "<div style='color:#fff'><a href=a>seen</a>",
        "<p hidden style='display:block'>seen",
        "<style>p{display:none}</style><p style='display:block'>seen",
        "<style>@media print{p{display:none}}@media(max-width:480px){p{display:none}}</style><p>seen",
        "<style>p:hover{display:none}@media (prefers-color-scheme:dark){p{color:#fff}}</style><p>seen",
        "<p style='color:#fff;background:url(hero.jpg)'>seen",
        "<p style='color:#fff;background:linear-gradient(#004,#008)'>seen",
        "<p style='color:#999;font:400 9px/1 Arial;opacity:.8;margin-left:-20px'>seen",
        "<p style='left:-9999px;height:0'>seen",
        "<p style='overflow:hidden;max-width:600px;line-height:1.2'>seen",
        "<meta name=viewport content='width=device-width'><noscript>seen</noscript>",
    ] {
        let reading = read_html(page).unwrap();
        assert_eq!((reading.visible.as_str(), &reading.hidden[..]), ("seen", &[][..]), "{page}");
    }
}

#[test]
fn text_is_laid_out_as_it_is_drawn() {
    let page = "<h1>A &amp; B</h1>one\n  <b>tw</b>o<br>pay<i hidden>not</i>ment\
                <table><tr><td>1<td>2<tr><td>3</table><pre> a\n  b</pre>";
    let reading = read_html(page).unwrap();
    assert_eq!(reading.visible, "A & B\n\none two\npayment\n1\t2\n3\n\n a\n  b");
    assert!(reading.all.contains("paynotment"));
}

#[test]
fn pages_past_a_limit_are_refused() {
    let refusal = |page: String| read_html(&page).unwrap_err().0;
    assert_eq!(read_html(&("<b>".repeat(900) + "deep")).unwrap().visible, "deep");
    assert!(refusal("<div>".repeat(1_100)).contains("1000 levels of HTML nesting"));
    assert!(refusal("<div>".repeat(100_000)).contains("1000 levels of HTML nesting"));
    assert!(refusal(format!("<p {}>", "a ".repeat(10_000))).contains("attributes"));
    let nested =
        format!("<p style='width:{}'>seen<style>{}", "(".repeat(9_999), "@layer{".repeat(9_999));
    assert_eq!(read_html(&nested).unwrap().visible, "seen");
}
