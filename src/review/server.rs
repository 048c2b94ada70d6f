//! Serves a review session on loopback, behind a secret in the URL. The pages are plain forms, with no script.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use rand::TryRng;
use tokio::net::TcpListener;
use tokio::sync::Mutex;

use super::ReviewSession;
use super::screen::Screen;
use crate::input::Error;
use crate::report::exercise::Exercise;
use crate::report::html::{BASE_STYLE, policy_source, render};

const STYLE: &str = include_str!("../../templates/review/review.css");
const LONGEST_COMMENT: usize = 2000;

pub(crate) struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    port: u16,
    /// `/SECRET/`.
    path: String,
    style: String,
    session: Mutex<ReviewSession>,
    on_complete: fn(&Exercise),
}

#[derive(Template)]
#[template(path = "review/page.html")]
struct Page<'a> {
    style: &'a str,
    place: usize,
    /// None once the queue is complete.
    screen: Option<&'a Screen>,
    /// The answer to a decision that came too late.
    notice: Option<String>,
    exercise: &'a Exercise,
}

type Refusal = (StatusCode, String);

impl Server {
    pub async fn bind(
        port: u16,
        session: ReviewSession,
        on_complete: fn(&Exercise),
    ) -> Result<Self, Error> {
        let failed = |error| Error::new(format!("cannot listen on 127.0.0.1:{port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
        let mut secret = [0; 16];
        let filled = rand::rngs::SysRng.try_fill_bytes(&mut secret);
        filled.map_err(|error| Error::new(format!("no random secret: {error}")))?;
        let site = Site {
            port: listener.local_addr().map_err(failed)?.port(),
            path: format!("/{}/", hex::encode(secret)),
            style: [BASE_STYLE, STYLE].concat(),
            session: Mutex::new(session),
            on_complete,
        };
        Ok(Self { listener, site: Arc::new(site) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.site.port, self.site.path)
    }

    pub async fn serve(self) -> Result<(), Error> {
        let path = &self.site.path;
        let router = Router::new()
            .route(path, get(show).post(decide))
            .route(path.trim_end_matches('/'), get(show).post(decide))
            .fallback(unknown_address)
            .layer(middleware::from_fn_with_state(Arc::clone(&self.site), protect))
            .with_state(self.site);
        let served = axum::serve(self.listener, router).await;
        served.map_err(|error| Error::new(format!("the server stopped: {error}")))
    }
}

/// Refuses other hosts, since a web page can point a name of its own at loopback.
async fn protect(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let is_ours = |value: &HeaderValue, scheme: &str| {
        let hosts = ["127.0.0.1", "localhost"];
        hosts.iter().any(|host| *value == format!("{scheme}{host}:{}", site.port))
    };
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| is_ours(host, ""))
        || !headers.get(header::ORIGIN).is_none_or(|origin| is_ours(origin, "http://"))
    {
        return (StatusCode::FORBIDDEN, "Open the address that `yesman review` printed.\n")
            .into_response();
    }
    let policy = format!(
        "default-src 'none'; style-src {}; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'",
        policy_source(&site.style)
    );
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, next.run(request).await).into_response()
}

fn broken(error: Error) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n"))
}

async fn show(State(site): State<Arc<Site>>) -> Result<Html<String>, Refusal> {
    let mut session = site.session.lock().await;
    session.reload().map_err(broken)?;
    page(&site, &mut session, None)
}

fn page(
    site: &Site,
    session: &mut ReviewSession,
    notice: Option<String>,
) -> Result<Html<String>, Refusal> {
    session.serve();
    let (place, screen, exercise) = (session.place(), session.waiting(), &session.exercise);
    render(&Page { style: &site.style, place, screen, notice, exercise }).map(Html).map_err(broken)
}

/// A tab that outlived its server has the old secret.
async fn unknown_address() -> Refusal {
    let text = "Nothing is served here, and no decision was recorded. The address is new at each \
                start: open the one that `yesman review` last printed.\n";
    (StatusCode::NOT_FOUND, text.into())
}

async fn decide(State(site): State<Arc<Site>>, body: Bytes) -> Result<Response, Refusal> {
    let bad = |why: &str| (StatusCode::BAD_REQUEST, format!("{why}\n"));
    let form: HashMap<String, String> = url::form_urlencoded::parse(&body).into_owned().collect();
    let field = |name: &str| form.get(name).map_or("", String::as_str);
    let place: usize = field("item").parse().map_err(|_| bad("`item` must be a number."))?;
    let approved = match field("decision") {
        "approve" => true,
        "reject" => false,
        _ => return Err(bad("`decision` must be `approve` or `reject`.")),
    };
    let comment = field("comment").trim().replace("\r\n", "\n");
    if comment.chars().count() > LONGEST_COMMENT {
        return Err(bad(&format!("A comment may have {LONGEST_COMMENT} characters.")));
    }
    let mut session = site.session.lock().await;
    session.reload().map_err(broken)?;
    if !(1..=session.place().min(session.exercise.total)).contains(&place) {
        return Err(bad("That item has not been shown."));
    }
    // A second click, or an old tab, must not decide an item that its sender has not seen.
    if let Some(earlier) = session.exercise.decisions.get(place - 1) {
        let decided = if earlier.approved { "approved" } else { "rejected" };
        let mut notice = format!("Item {place} was already {decided}, and a decision is final.");
        if earlier.approved != approved {
            let late = if approved { "approval" } else { "rejection" };
            notice += &format!(" Your {late} was not recorded.");
        }
        if !comment.is_empty() && comment != earlier.comment {
            notice += &format!(" This comment was not recorded: “{comment}”");
        }
        return Ok((StatusCode::CONFLICT, page(&site, &mut session, Some(notice))?).into_response());
    }
    session.decide(approved, comment).await.map_err(broken)?;
    if session.exercise.is_complete() {
        (site.on_complete)(&session.exercise);
    }
    Ok(Redirect::to(&site.path).into_response())
}
