//! Websockets. After the handshake the gate copies bytes both ways, and reads none of them.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::time::Duration;

use futures::future::BoxFuture;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf, split};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::gate::refusal::Refusal;

/// How many bytes of each direction are buffered for a slow reader.
const CHUNK: usize = 16 << 10;
/// A replica that shuts down closes its websockets at random moments within this time, so that the clients do not all
/// reconnect at once.
const CLOSE_WINDOW: Duration = Duration::from_secs(5);
/// How long a pod may go on sending after it has been told that its client has gone.
const DRAIN_TIME: Duration = Duration::from_secs(2);

/// The open websockets of this replica.
#[derive(Default)]
pub struct Tunnels {
    tasks: TaskTracker,
    closing: CancellationToken,
}

impl Tunnels {
    /// Joins the two connections once both have switched.
    pub fn open(&self, client: OnUpgrade, pod: OnUpgrade, revoked: BoxFuture<'static, Refusal>) {
        let closing = self.closing.clone();
        self.tasks.spawn(async move {
            tokio::select! {
                _ = revoked => {}
                _ = relay(client, pod, closing) => {}
            }
        });
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}

/// When the replica shuts down, it closes the pod's side first, and still delivers what the pod has sent until then.
/// Jupyter buffers a kernel's later output until the client has reconnected, so no output is lost.
async fn relay(client: OnUpgrade, pod: OnUpgrade, closing: CancellationToken) -> hyper::Result<()> {
    let (from_client, to_client) = split(TokioIo::new(client.await?));
    let (from_pod, mut to_pod) = split(TokioIo::new(pod.await?));
    let leave = async {
        closing.cancelled().await;
        sleep(CLOSE_WINDOW.mul_f64(fastrand::f64())).await;
    };
    let inward = async {
        tokio::select! {
            _ = copy(from_client, &mut to_pod) => {}
            () = leave => {}
        }
        let _ = to_pod.shutdown().await;
        sleep(DRAIN_TIME).await;
    };
    tokio::select! {
        _ = copy(from_pod, to_client) => {}
        () = inward => {}
    }
    Ok(())
}

/// Unlike `tokio::io::copy`, this holds no buffer while it waits for bytes. Thousands of websockets are open and
/// silent.
async fn copy(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin) -> io::Result<()> {
    loop {
        let bytes = poll_fn(|cx| {
            let mut space = [MaybeUninit::uninit(); CHUNK];
            let mut buffer = ReadBuf::uninit(&mut space);
            Pin::new(&mut from).poll_read(cx, &mut buffer).map_ok(|()| buffer.filled().to_vec())
        })
        .await?;
        if bytes.is_empty() {
            return Ok(());
        }
        to.write_all(&bytes).await?;
    }
}
