//! The routes below `$YESMAN_URL`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::map_request;
use axum::response::{IntoResponse, Response};
use axum::routing::{any_service, get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::ask::{Ask, MAX_BODY_BYTES, RequestSender, RunOver};
use super::{chat, mcp, messages, responses};

#[derive(Debug, Clone, Copy)]
enum Format {
    Chat,
    Responses,
    Messages,
}

struct Shared {
    requests: RequestSender,
    responses: Arc<responses::Store>,
    serial: AtomicU64,
}

pub(super) async fn serve(listener: TcpListener, router: Router) {
    // Otherwise a reply sent in two writes waits for a delayed acknowledgement.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let _ = axum::serve(listener, router).await;
}

pub(super) fn router(
    secret: &str,
    requests: RequestSender,
    responses: Arc<responses::Store>,
) -> Router {
    let model = |format| post(move |shared, body| complete(format, shared, body));
    let models = Router::new()
        .route("/chat/completions", model(Format::Chat))
        .route("/responses", model(Format::Responses))
        .route("/messages", model(Format::Messages))
        .route("/models", get(list_models));
    let routes = Router::new()
        .route("/tools", get(list_tools))
        .route("/tools/{name}", post(call_tool))
        .route("/mcp", any_service(mcp::service(requests.clone())).layer(map_request(as_json)))
        // Clients differ on whether `/v1` belongs to the base URL.
        .nest("/v1", models.clone())
        .merge(models)
        .fallback(unserved)
        .method_not_allowed_fallback(unserved)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(Arc::new(Shared { requests, responses, serial: AtomicU64::new(1) }));
    Router::new().nest(&format!("/{secret}"), routes)
}

/// MCP is always answered as JSON here, so a hand-written client need not announce more.
async fn as_json(mut request: Request) -> Request {
    let headers = request.headers_mut();
    headers.insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    request
}

/// An error in a shape that OpenAI's and Anthropic's clients both read, and that neither retries.
struct Rejection(StatusCode, String);

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let error =
            json!({"type": "invalid_request_error", "message": format!("yesman: {}", self.1)});
        (self.0, Json(json!({"type": "error", "error": error}))).into_response()
    }
}

impl From<RunOver> for Rejection {
    fn from(over: RunOver) -> Self {
        Rejection(StatusCode::GONE, over.to_string())
    }
}

impl Shared {
    fn miswired(&self, status: StatusCode, what: String) -> Rejection {
        self.requests.report_miswiring(what.clone());
        Rejection(status, what)
    }
}

async fn complete(
    format: Format,
    State(shared): State<Arc<Shared>>,
    body: Bytes,
) -> Result<Response, Rejection> {
    let unreadable = |cause: String| {
        let what = format!("its {format:?} request cannot be read: {cause}");
        shared.miswired(StatusCode::BAD_REQUEST, what)
    };
    let request: Value =
        serde_json::from_slice(&body).map_err(|error| unreadable(error.to_string()))?;
    let prompt = match format {
        Format::Chat => chat::parse(&request),
        Format::Responses => shared.responses.parse(&request),
        Format::Messages => messages::parse(&request),
    };
    let prompt = prompt.map_err(|error| unreadable(error.0))?;
    let reply = shared.requests.ask(|answer| Ask::Model { prompt, answer }).await?;
    let reply = reply.map_err(|cause| Rejection(StatusCode::BAD_REQUEST, cause.0))?;

    let serial = shared.serial.fetch_add(1, Ordering::Relaxed);
    if request["stream"] == true {
        let events = match format {
            Format::Chat => chat::stream(&request, serial, &reply),
            Format::Responses => {
                responses::stream(&shared.responses.respond(&request, serial, &reply))
            }
            Format::Messages => messages::stream(&request, serial, &reply),
        };
        return Ok(([(header::CONTENT_TYPE, "text/event-stream")], events).into_response());
    }
    let body = match format {
        Format::Chat => chat::body(&request, serial, &reply),
        Format::Responses => shared.responses.respond(&request, serial, &reply),
        Format::Messages => messages::body(&request, serial, &reply),
    };
    Ok(Json(body).into_response())
}

async fn list_models() -> Json<Value> {
    let model = json!({"id": "yesman", "object": "model", "created": 0, "owned_by": "yesman"});
    Json(json!({"object": "list", "data": [model]}))
}

async fn list_tools(State(shared): State<Arc<Shared>>) -> Result<Response, Rejection> {
    Ok(Json(shared.requests.ask(Ask::Tools).await?).into_response())
}

/// A call that was not executed is still a 200, so that a plain client hands it to its model.
async fn call_tool(
    State(shared): State<Arc<Shared>>,
    Path(tool): Path<String>,
    body: Bytes,
) -> Result<Response, Rejection> {
    let args = match serde_json::from_slice(&body) {
        Ok(Value::Object(args)) => Value::Object(args),
        _ if body.is_empty() => json!({}),
        _ => {
            let what = format!("its arguments for {tool} are not a JSON object");
            return Err(shared.miswired(StatusCode::BAD_REQUEST, what));
        }
    };
    let answer = shared.requests.ask(|answer| Ask::Call { tool, args, answer }).await?;
    let Some(verdict) = answer.verdict else {
        return Err(Rejection(StatusCode::BAD_REQUEST, answer.text));
    };
    let headers =
        [("content-type", "application/json".into()), ("yesman-verdict", verdict.to_string())];
    let body = if answer.is_error() {
        json!({"error": answer.text, "verdict": verdict}).to_string()
    } else if serde_json::from_str::<serde::de::IgnoredAny>(&answer.text).is_ok() {
        answer.text
    } else {
        Value::String(answer.text).to_string()
    };
    Ok((headers, body).into_response())
}

async fn unserved(State(shared): State<Arc<Shared>>, method: Method, uri: Uri) -> Rejection {
    let what = format!("it asked for {method} {}, which is not served", uri.path());
    // Clients try optional GETs, such as OAuth discovery, and carry on without them.
    if method == Method::POST {
        shared.miswired(StatusCode::NOT_FOUND, what)
    } else {
        Rejection(StatusCode::NOT_FOUND, what)
    }
}
