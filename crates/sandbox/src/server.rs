//! Serves a sandbox on loopback.
//!
//! Invariant: once a [`Server`] is dropped, its port is free and all its connections are closed. It has a thread and a
//! runtime of its own for that reason, and so needs none from its caller.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::thread::{self, JoinHandle};

use axum::serve::ListenerExt;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::oneshot;

use crate::{API_PATH, Error, Result, Sandbox};

pub struct Server {
    pub port: u16,
    /// Ends in `/api/public/v1`.
    pub base_url: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Sandbox {
    /// Listens on 127.0.0.1 until the server is stopped or dropped. Port 0 picks a free one.
    pub fn serve(&self, port: u16) -> Result<Server> {
        let (report, bound) = std::sync::mpsc::channel();
        let (stop, stopped) = oneshot::channel();
        let sandbox = self.clone();
        let start = || {
            let thread = thread::Builder::new().name("sandbox".into()).spawn(move || {
                if let Err(error) = sandbox.run(port, |port| drop(report.send(Ok(port))), stopped) {
                    drop(report.send(Err(error)));
                }
            })?;
            let port = bound.recv().map_err(io::Error::other)??;
            Ok(Server { port, base_url: format!("http://127.0.0.1:{port}{API_PATH}"), running: Some((stop, thread)) })
        };
        start().map_err(|cause| Error::Listen { port, cause })
    }

    fn run(&self, port: u16, ready: impl FnOnce(u16), stopped: oneshot::Receiver<()>) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let _inside = runtime.enter();
        let listener = listen(port)?;
        self.state().runtime = Some(runtime.handle().clone());
        self.state().resume_turns();
        ready(listener.local_addr()?.port());
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        runtime.spawn(axum::serve(listener, self.router()).into_future());
        runtime.spawn(self.clone().simulate_visitors());
        // The sender is only ever dropped.
        let _ = runtime.block_on(stopped);
        self.state().runtime = None;
        Ok(())
    }
}

fn listen(port: u16) -> io::Result<TcpListener> {
    let socket = TcpSocket::new_v4()?;
    // Lets a restarted sandbox have its port back at once. On Windows the option would share the port instead.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port)))?;
    socket.listen(1024)
}

impl Server {
    pub fn stop(self) {}
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}
