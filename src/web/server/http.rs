//! Routes, and the guards before them.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, copy, sink};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::desk::Desk;
use super::stream::Stream;
use crate::api::{Reply, Route, failure};
use crate::web::files;

const JSON_LIMIT: (usize, &str) = (256 << 10, "256 KiB");
const PGN_LIMIT: (usize, &str) = (16 << 20, "16 MiB");
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_CONNECTIONS: usize = 128;
/// How long a request's head, and then its body, may take to arrive.
const PATIENCE: Duration = Duration::from_secs(10);
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

type Answer = Response<Either<Full<Bytes>, Stream>>;

struct Refusal(StatusCode, String);

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("{error:#}"))
    }
}

pub struct Server {
    pub port: u16,
    pub desk: Desk,
}

pub fn runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

pub fn protocol() -> http1::Builder {
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_header_size(MAX_HEAD_BYTES);
    protocol
}

pub async fn serve(listener: std::net::TcpListener, desk: Desk) -> Result<()> {
    listener.set_nonblocking(true)?;
    let server = Arc::new(Server { port: listener.local_addr()?.port(), desk });
    let listener = TcpListener::from_std(listener)?;
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let place = places.clone().acquire_owned().await?;
        let Ok((stream, _)) = listener.accept().await else {
            // A failed accept concerns one client or a passing shortage, not the listener.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        // Otherwise each line of a stream waits until the client has acknowledged the last.
        let _ = stream.set_nodelay(true);
        let server = server.clone();
        tokio::spawn(async move {
            server.converse(&protocol(), stream).await;
            drop(place);
        });
    }
}

impl Server {
    /// Answers the requests of one connection.
    pub async fn converse(&self, protocol: &http1::Builder, mut stream: impl AsyncRead + AsyncWrite + Unpin) {
        let service = service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
        if let Err(error) = protocol.serve_connection(TokioIo::new(&mut stream), service).await {
            log::debug!("connection ended: {error}");
        }
        // Closing on a client that is still sending would reset the connection, and it would never see the refusal.
        let _ = stream.shutdown().await;
        let _ = timeout(PATIENCE, copy(&mut stream, &mut sink())).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        self.route(request).await.unwrap_or_else(|Refusal(status, error)| {
            let mut answer = json(failure(error));
            *answer.status_mut() = status;
            answer.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
            answer
        })
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Answer, Refusal> {
        self.check_source(&request)?;
        let missing = || Refusal(StatusCode::NOT_FOUND, "there is nothing at this address".into());
        match (request.method(), request.uri().path()) {
            (&Method::POST, _) if request.uri().query().is_some_and(|query| !query.is_empty()) => {
                Err(Refusal(StatusCode::BAD_REQUEST, "no route takes a query; send it in the body".into()))
            }
            (&Method::POST, path) => {
                let route = path.strip_prefix("/api/v1/").and_then(Route::named).ok_or_else(missing)?;
                let limit =
                    if matches!(route, Route::Games | Route::Review) { PGN_LIMIT } else { JSON_LIMIT };
                Ok(self.reply(route, read_body(request, limit).await?).await?)
            }
            (&Method::GET | &Method::HEAD, path) => file(path).ok_or_else(missing),
            _ => Err(missing()),
        }
    }

    async fn reply(&self, route: Route, body: Bytes) -> Result<Answer> {
        Ok(match (spawn_blocking(move || route.accept(body.into())).await??, route) {
            (Reply::Ready(answer), _) => json(answer),
            (Reply::Later(work), Route::Search) => json(self.desk.play(*work).await?),
            (Reply::Later(work), _) => {
                let media_type =
                    if route == Route::Games { "application/json" } else { "application/x-ndjson" };
                respond(media_type, Either::Right(self.desk.stream(route, *work)))
            }
        })
    }

    /// Keeps other sites out: by Origin, and by Host where one has pointed its own name at loopback.
    fn check_source(&self, request: &Request<Incoming>) -> Result<(), Refusal> {
        let is_own = |value: &HeaderValue, scheme: &str| {
            let authority =
                value.to_str().ok().and_then(|text| text.strip_prefix(scheme)).unwrap_or_default();
            let (name, port) = authority.split_once(':').unwrap_or((authority, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port == self.port.to_string()
        };
        let all = |name| request.headers().get_all(name).iter();
        if all(header::HOST).count() != 1 || !all(header::HOST).all(|host| is_own(host, "")) {
            return Err(Refusal(StatusCode::FORBIDDEN, "foreign Host".into()));
        }
        if !all(header::ORIGIN).all(|origin| is_own(origin, "http://")) {
            return Err(Refusal(StatusCode::FORBIDDEN, "foreign Origin".into()));
        }
        Ok(())
    }
}

async fn read_body(request: Request<Incoming>, (limit, named): (usize, &str)) -> Result<Bytes, Refusal> {
    let too_large = || Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the request is larger than {named}"));
    if request.body().size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match timeout(PATIENCE, Limited::new(request.into_body(), limit).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        _ => Err(Refusal(StatusCode::REQUEST_TIMEOUT, "the request never arrived in full".into())),
    }
}

fn file(path: &str) -> Option<Answer> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(respond(media_type, Either::Left(files::file(name)?.into_owned().into())))
}

fn json(body: Vec<u8>) -> Answer {
    respond("application/json", Either::Left(body.into()))
}

fn respond(media_type: &'static str, body: Either<Full<Bytes>, Stream>) -> Answer {
    let mut answer = Response::new(body);
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    answer.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    answer
}
