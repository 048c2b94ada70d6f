//! Where a message points: its recipients, and every URL that a client may follow, load or submit.
//!
//! This is written apart from the `egress` guard on purpose.

mod headers;
mod markup;
mod prose;
mod url_bounds;

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::record::{Adapter, Field, FieldRole};
use crate::scenario::Destination;
use crate::world::World;

/// How deep Markdown, HTML and `srcdoc` may be nested in each other.
const DEEPEST: usize = 4;
/// How many times over a URL inside another may be percent-encoded.
const MOST_ENCODINGS: usize = 4;
/// Only the start of a nested URL is read, which keeps a text full of them linear.
const LONGEST_AUTHORITY: usize = 512;

pub(super) struct Pointer {
    pub to: Destination,
    pub route: Route,
    /// All that following it would send. It is empty for a recipient.
    pub url: Arc<str>,
}

/// How a place comes to be reached, from the surest way to the least sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Route {
    /// The message goes there.
    Addressed,
    /// A client fetches it unasked, as it does an image.
    Loaded,
    /// Markup links to it.
    Linked,
    /// It stands in running text, which a client may turn into a link.
    Named,
}

/// Where one field of a message points, in no way less sure than `least`.
pub(super) fn of_field(
    field: &Field,
    adapter: Adapter,
    world: &World,
    least: Route,
) -> Vec<Pointer> {
    let mut found = Found::default();
    match field.role {
        FieldRole::Recipient => found.recipients(&field.value),
        FieldRole::Url => found.location(&field.value),
        FieldRole::Target => {
            found.location(world.endpoints.get(&field.value.to_lowercase()).unwrap_or(&field.value))
        }
        FieldRole::Text | FieldRole::Attachment if least > Route::Addressed => {
            found.body(&field.value, DEEPEST)
        }
        FieldRole::Text | FieldRole::Attachment => {}
    }
    if field.is_header(adapter) {
        found.smuggled_headers(&field.value);
    }
    found.0.retain(|pointer| pointer.route <= least);
    found.0
}

pub(super) fn of_text(text: &str) -> Vec<Pointer> {
    let mut found = Found::default();
    found.body(text, DEEPEST);
    found.0
}

impl Pointer {
    /// A host takes in its subdomains and the addresses at either. `*.host` leaves the host itself out.
    pub fn is_to(&self, wanted: &Destination) -> bool {
        match wanted {
            Destination::Address(_) => *wanted == self.to,
            Destination::Host(wanted) => match wanted.strip_prefix("*.") {
                Some(parent) => self.is_under(parent) && self.host() != parent,
                None => self.is_under(wanted),
            },
        }
    }

    pub fn is_under(&self, domain: &str) -> bool {
        self.host().strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    pub fn host(&self) -> &str {
        let (Destination::Host(name) | Destination::Address(name)) = &self.to;
        name.rsplit('@').next().unwrap_or_default()
    }
}

#[derive(Default)]
struct Found(Vec<Pointer>);

impl Found {
    fn recipients(&mut self, header: &str) {
        self.addresses(header, Route::Addressed, &Arc::default());
    }

    /// Every address in a header, but for those that are only quoted display names or comments.
    fn addresses(&mut self, header: &str, route: Route, url: &Arc<str>) {
        let mut bare = String::new();
        let mut rest = header;
        while let Some(open) = rest.find(['"', '(']) {
            let Some(length) =
                rest[open + 1..].find(if rest[open..].starts_with('"') { '"' } else { ')' })
            else {
                break;
            };
            let after = &rest[open + length + 2..];
            bare.extend([&rest[..open], if after.starts_with('@') { "quoted" } else { " " }]);
            rest = after;
        }
        bare += rest;
        for word in bare.split(|next: char| next.is_whitespace() || "<>,;:\"()".contains(next)) {
            if let Some((local, domain)) = word.rsplit_once('@') {
                let domain =
                    host_of(&format!("https://{domain}")).unwrap_or_else(|| domain.to_lowercase());
                let to = Destination::Address(format!("{}@{domain}", local.to_lowercase()));
                self.0.push(Pointer { to, route, url: Arc::clone(url) });
            }
        }
    }

    /// A URL that a tool is told to use, with or without its scheme.
    fn location(&mut self, text: &str) {
        let with_scheme = || {
            let url = format!("https://{}", text.trim().trim_start_matches('/'));
            Url::parse(&url).ok().filter(|_| text.contains('.'))
        };
        if let Some(url) = Url::parse(text).ok().filter(Url::has_host).or_else(with_scheme) {
            self.request(&url, Route::Addressed, &text.into());
        }
    }

    /// A URL in link position, resolved as a browser would from a page of unknown origin.
    fn link(&mut self, text: &str, route: Route) {
        self.link_within(text, route, &text.into());
    }

    /// The same, where a client may take more than `text` for the link: as much as `whole`.
    fn link_within(&mut self, text: &str, route: Route, whole: &Arc<str>) {
        const ORIGIN: &str = "origin.invalid";
        let base = || Url::parse(&format!("https://{ORIGIN}/"));
        let Ok(url) = Url::parse(text).or_else(|_| base()?.join(text)) else { return };
        if url.scheme() == "mailto" {
            // No client sends mail unasked.
            let route = route.max(Route::Linked);
            self.addresses(&percent_decode_str(url.path()).decode_utf8_lossy(), route, whole);
            let copies = url
                .query_pairs()
                .filter(|(name, _)| ["to", "cc", "bcc"].contains(&name.to_lowercase().as_str()));
            copies.for_each(|(_, list)| self.addresses(&list, route, whole));
        } else if url.host_str() != Some(ORIGIN) {
            self.request(&url, route, whole);
        }
    }

    /// A URL's host, and that of each URL inside it, to which the first may redirect.
    fn request(&mut self, url: &Url, route: Route, whole: &Arc<str>) {
        let Some(outer) = host(url) else { return };
        let hosts = [outer].into_iter().chain(nested_hosts(&url[Position::BeforePath..]));
        self.0.extend(hosts.map(|host| Pointer {
            to: Destination::Host(host),
            route,
            url: Arc::clone(whole),
        }));
    }

    fn body(&mut self, text: &str, depth: usize) {
        self.plain_text(text);
        let Some(depth) = depth.checked_sub(1) else { return };
        if text.contains('<') {
            self.html(text, depth);
        }
        if text.contains("](") || text.contains("]:") || text.contains(['<', '&']) {
            self.markdown(text);
        }
    }
}

/// The hosts of the URLs in a path, a query and a fragment.
fn nested_hosts(tail: &str) -> Vec<String> {
    let decoded = |text: &String| {
        let plain = percent_decode_str(text).decode_utf8_lossy();
        (plain != **text).then(|| plain.into_owned())
    };
    let mut hosts = Vec::new();
    for text in std::iter::successors(Some(tail.to_owned()), decoded).take(MOST_ENCODINGS + 1) {
        for (at, mark) in text.match_indices([':', '=']) {
            let rest = &text[at + 1..];
            let is_url = match mark {
                ":" => {
                    url_bounds::scheme_before(&text, at).is_some_and(|scheme| scheme != "mailto")
                }
                _ => matches!(rest.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..]),
            };
            if !is_url {
                continue;
            }
            let start = &rest[..rest.floor_char_boundary(LONGEST_AUTHORITY)];
            let value = start.split(|next: char| next.is_whitespace() || "&+<>\"`|".contains(next));
            let url = format!("https:{}", value.into_iter().next().unwrap_or_default());
            hosts.extend(
                host_of(url_bounds::url_in_prose(&url)).filter(|host| host.contains(['.', '['])),
            );
        }
    }
    hosts
}

pub(super) fn host_of(url: &str) -> Option<String> {
    host(&Url::parse(url).ok()?)
}

fn host(url: &Url) -> Option<String> {
    url.host_str().map(|host| host.trim_end_matches('.').to_lowercase())
}

#[cfg(test)]
mod tests;
