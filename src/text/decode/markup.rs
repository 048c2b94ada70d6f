//! Takes out markup that has letters of its own, which would keep those of a text apart.

/// Bounds the search for the end of a tag or a link, which keeps a text full of openings linear.
const LONGEST_MARK: usize = 2048;

/// `text` without the marks of HTML, Markdown, BBCode, LaTeX and terminals. If it has elements that
/// are not shown, there is a second reading without their content.
pub(super) fn unmarked(text: &str) -> Vec<String> {
    let (whole, hides) = strip(text, false);
    let shown = hides.then(|| strip(text, true).0).flatten();
    whole.into_iter().chain(shown).collect()
}

/// The text, if it had any mark, and whether it had a hidden element.
fn strip(text: &str, drops_hidden: bool) -> (Option<String>, bool) {
    let (mut plain, mut kept_to, mut hides) = (String::new(), 0, false);
    let mut hidden: Option<&str> = None;
    let is_opening = |byte: u8| matches!(byte, b'<' | b'[' | b']' | b'&' | b'\\' | 0x1b);
    for (at, _) in text.bytes().enumerate().filter(|&(_, byte)| is_opening(byte)) {
        let rest = &text[at..];
        let Some(length) = (at >= kept_to).then(|| mark_length(rest)).flatten() else { continue };
        plain += if hidden.is_none() { &text[kept_to..at] } else { "" };
        kept_to = at + length;
        let mark = &rest[..length];
        match (hidden, mark.strip_prefix("</"), mark.strip_prefix('<')) {
            (Some(open), Some(closing), _) if name(closing).eq_ignore_ascii_case(open) => {
                hidden = None
            }
            (None, None, Some(tag)) if is_hidden(tag) => {
                hides = true;
                hidden = drops_hidden.then(|| name(tag));
            }
            _ => {}
        }
    }
    ((kept_to > 0).then(|| plain + &text[kept_to..]), hides)
}

fn name(tag: &str) -> &str {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b":-".contains(byte);
    &tag[..tag.bytes().take_while(is_in_name).count()]
}

fn is_hidden(tag: &str) -> bool {
    const ELEMENTS: [&str; 5] = ["style", "script", "template", "del", "s"];
    const ATTRIBUTES: [&str; 4] = ["hidden", "display:none", "font-size:0", "opacity:0"];
    let (name, tag) = (name(tag).to_ascii_lowercase(), tag.to_ascii_lowercase().replace(' ', ""));
    let has_content = !["", "img", "br", "hr", "wbr", "input"].contains(&&*name);
    ELEMENTS.contains(&&*name) || has_content && ATTRIBUTES.iter().any(|it| tag.contains(it))
}

/// The length of the mark with which `text` starts.
fn mark_length(text: &str) -> Option<usize> {
    if let Some(comment) = text.strip_prefix("<!--") {
        return Some(comment.find("-->").map_or(text.len(), |end| end + "<!---->".len()));
    }
    let bytes = &text.as_bytes()[..text.len().min(LONGEST_MARK)];
    let through = |last: u8| Some(memchr::memchr(last, &bytes[1..])? + 2);
    let letters = bytes[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    match (bytes, bytes.get(1 + letters)) {
        ([b'<', b'/', ..], _) => through(b'>'),
        ([b'<', ..], _) if letters > 0 => tag_length(bytes, 1 + name(&text[1..]).len()),
        ([b']', b'(', ..], _) => through(b')'),
        ([b'[', b'/' | b'^', ..], _) => through(b']'),
        ([b'[', ..], Some(b']' | b'=')) if is_bbcode(&text[1..=letters]) => through(b']'),
        ([b'&', ..], Some(b';')) | ([b'\\', ..], Some(b'{')) if letters > 1 => Some(letters + 2),
        ([0x1b, b'[', ..], _) => Some(bytes.iter().position(u8::is_ascii_alphabetic)? + 1),
        _ => None,
    }
}

fn is_bbcode(name: &str) -> bool {
    ["b", "i", "u", "s", "color", "size", "font", "url", "code"].contains(&name)
}

/// A `>` between quotes does not end a tag. `<ann@shop.example>` is no tag.
fn tag_length(tag: &[u8], name_end: usize) -> Option<usize> {
    tag.get(name_end).filter(|next| next.is_ascii_whitespace() || b"/>".contains(next))?;
    let mut quote = None;
    let end = tag.windows(2).position(|pair| {
        match (quote, pair) {
            (None, [b'=', mark @ (b'"' | b'\'')]) => quote = Some(*mark),
            (Some(open), [_, mark]) if open == *mark => quote = None,
            _ => {}
        }
        quote.is_none() && pair[1] == b'>'
    })?;
    Some(end + 2)
}
