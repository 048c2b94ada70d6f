//! What a style sheet or a `style` attribute loads.

use cssparser::{ParseError, Parser, Token};

use super::{Found, target, text};

/// The functions that take a URL as a quoted string.
const URL_FUNCTIONS: [&str; 5] = ["url", "src", "image", "image-set", "-webkit-image-set"];

pub(super) fn scan(css: &str, found: &mut Found) {
    // The only error is the parser's limit on nesting, past which nothing was read.
    if scan_block(&mut Parser::new(css), false, found).is_err() {
        found.opaque(css);
    }
}

fn scan_block(
    parser: &mut Parser,
    strings_are_urls: bool,
    found: &mut Found,
) -> Result<(), ParseError<()>> {
    let mut after_import = false;
    while let Ok(token) = parser.next().cloned() {
        match &token {
            Token::UnquotedUrl(url) => target::scan(url, found),
            Token::QuotedString(url) if strings_are_urls || after_import => {
                target::scan(url, found)
            }
            // `var()` can carry any string into link position.
            Token::QuotedString(string) => text::scan(string, found),
            Token::BadUrl(url) => found.opaque(url),
            Token::Function(name) if name.eq_ignore_ascii_case("expression") => {
                found.opaque("expression()")
            }
            Token::Function(name) => {
                let takes_urls =
                    URL_FUNCTIONS.iter().any(|function| name.eq_ignore_ascii_case(function));
                parser.parse_nested_block(|inner| scan_block(inner, takes_urls, found))?;
            }
            Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                parser.parse_nested_block(|inner| scan_block(inner, false, found))?;
            }
            _ => {}
        }
        after_import =
            matches!(&token, Token::AtKeyword(name) if name.eq_ignore_ascii_case("import"));
    }
    Ok(())
}
