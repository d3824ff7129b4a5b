//! An HTTP server for a stand-in.

use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{Request, Response, StatusCode};

/// Serves until this process ends. `answer` may block.
pub fn serve(
    listener: TcpListener,
    answer: impl Fn(Request<String>) -> Response<String> + Send + Sync + 'static,
) -> Result<()> {
    let answer = Arc::new(answer);
    let try_to_answer = async move |request: Request<Body>| -> Result<_> {
        let (head, body) = request.into_parts();
        let body = String::from_utf8(to_bytes(body, usize::MAX).await?.into())?;
        Ok(tokio::task::spawn_blocking(move || answer(Request::from_parts(head, body))).await?)
    };
    let handler = move |request| async move {
        try_to_answer(request).await.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")))
    };
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    thread::spawn(move || runtime.block_on(axum::serve(listener, Router::new().fallback(handler)).into_future()));
    Ok(())
}

/// Returns a response. It panics on a status or a header that HTTP does not allow.
pub fn respond(status: u16, headers: &[(&str, &str)], body: impl ToString) -> Response<String> {
    let head =
        headers.iter().fold(Response::builder().status(status), |head, (name, value)| head.header(*name, *value));
    head.body(body.to_string()).expect("the stand-in's response is malformed")
}
