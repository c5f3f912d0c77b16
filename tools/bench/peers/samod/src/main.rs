//! samod as a sync server with file storage: `samod-server PORT FOLDER`.

use axum::{Router, extract::WebSocketUpgrade, routing::any, serve::ListenerExt};
use samod::{Repo, ShareConfig, storage::TokioFilesystemStorage};
use tokio::net::{TcpSocket, TcpStream};
use tokio::signal::unix::{SignalKind, signal};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    let [_, port, folder] = args.as_slice() else {
        return Err("usage: samod-server PORT FOLDER".into());
    };
    let address: String = format!("127.0.0.1:{port}");

    // A server sends a document only to the peers that ask for it.
    let repo: Repo = Repo::build_tokio()
        .with_storage(TokioFilesystemStorage::new(folder))
        .with_share_policy(ShareConfig::read_write().with_announce(false))
        .load()
        .await;
    let acceptor = repo.make_acceptor(format!("ws://{address}").parse()?)?;
    let app: Router = Router::new().route(
        "/sync",
        any(async move |upgrade: WebSocketUpgrade| {
            upgrade.on_upgrade(async move |socket| {
                let _ = acceptor.accept_axum(socket, None);
            })
        }),
    );

    // The other servers have a backlog this long, and Nagle's algorithm off.
    let socket: TcpSocket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind(address.parse()?)?;
    let listener = socket.listen(4096)?.tap_io(|stream: &mut TcpStream| {
        let _ = stream.set_nodelay(true);
    });
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        served = axum::serve(listener, app).into_future() => served?,
        _ = terminate.recv() => repo.stop().await,
    }
    Ok(())
}
