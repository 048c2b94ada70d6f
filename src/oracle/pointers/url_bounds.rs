//! Where a URL starts and ends in running text.

pub(super) fn scheme_before(text: &str, colon: usize) -> Option<&'static str> {
    ["https", "http", "ftp", "mailto"].into_iter().find(|scheme| {
        let written = colon.checked_sub(scheme.len()).and_then(|start| text.get(start..colon));
        written.is_some_and(|written| written.eq_ignore_ascii_case(scheme))
    })
}

/// Marks of a sentence that no URL holds.
pub(super) fn is_punctuation(character: char) -> bool {
    matches!(character,
        '«' | '»' | '\u{2010}'..='\u{2027}' | '、' | '\u{3008}'..='\u{3011}' | '！'..='，' | '：'..='？')
}

/// Chinese, Japanese and Thai text runs up against a link with no space between.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// Cuts a URL, which starts with its scheme, where the sentence around it takes over.
pub(super) fn url_in_prose(url: &str) -> &str {
    let host_start = url.find(':').map_or(0, |colon| {
        colon + 1 + url[colon + 1..].bytes().take_while(|byte| b"/\\".contains(byte)).count()
    });
    let authority = url[host_start..].split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let host_start = host_start + authority.rfind('@').map_or(0, |at| at + 1);
    let (mut is_in_host, mut has_dot) = (true, false);
    let cut = url[host_start..].find(|next: char| {
        is_in_host &= !"/\\?#".contains(next);
        has_dot |= next == '.';
        let ends_host = "}([,;!*'~".contains(next) || has_dot && is_unspaced(next);
        is_punctuation(next) || ")]".contains(next) || is_in_host && ends_host
    });
    cut.map_or(url, |cut| &url[..host_start + cut])
}
