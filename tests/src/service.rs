use std::ops::Deref;

use sandbox::{Options, Sandbox, Server};

/// A sandbox on a loopback port, standing in for AssistLoop. It has every method of [`Sandbox`].
pub struct Service {
    pub base_url: String,
    sandbox: Sandbox,
    port: u16,
    server: Option<Server>,
}

impl Service {
    /// Empty, with the limits off and an agent that answers almost at once.
    pub fn start() -> Self {
        Self::with(Options::quick())
    }

    pub fn with(options: Options) -> Self {
        let sandbox = Sandbox::new(options).unwrap();
        let server = sandbox.serve(0).unwrap();
        let base_url = server.base_url.clone();
        let port = reqwest::Url::parse(&base_url).unwrap().port().unwrap();
        Self { base_url, sandbox, port, server: Some(server) }
    }

    /// The base URL of its Orders app.
    pub fn orders_url(&self) -> String {
        self.base_url.replace(sandbox::API_PATH, sandbox::ORDERS_PATH)
    }

    /// Closes the port. The sandbox keeps its threads, and can still be changed.
    pub fn stop(&mut self) {
        self.server = None;
    }

    pub fn resume(&mut self) {
        self.server = Some(self.sandbox.serve(self.port).unwrap());
    }
}

impl Deref for Service {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}
