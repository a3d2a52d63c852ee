use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use sandbox::{Command, Endpoint, NewThread, Options, Remote, Sandbox, Server, Snapshot};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::Site;

fn ask_for_the_list(site: &Site, server: &Server) -> TcpStream {
    let mut socket = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    write!(socket, "GET {} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\n\r\n", site.path(""), site.key).unwrap();
    socket
}

#[test]
fn a_cut_connection_closes_without_a_byte() {
    let site = Site::of(Sandbox::new(Options::quick()).unwrap());
    let server = site.serve(0).unwrap();
    site.inject("cut,after".parse().unwrap());
    assert_eq!(ask_for_the_list(&site, &server).read(&mut [0; 64]).unwrap(), 0);
}

#[test]
fn stopping_closes_a_hung_connection_and_frees_the_port() {
    let site = Site::of(Sandbox::new(Options::quick()).unwrap());
    let server = site.serve(0).unwrap();
    let port = server.port;
    assert!(site.serve(port).err().unwrap().to_string().contains(&format!("port {port}")));
    site.inject("hang,times=1".parse().unwrap());
    let mut hung = ask_for_the_list(&site, &server);
    while site.requests_to(Endpoint::List) == 0 {
        std::thread::sleep(Duration::from_millis(5));
    }
    server.stop();
    assert_eq!(hung.read(&mut [0; 64]).unwrap(), 0);

    let (again, mut status) = (site.serve(port).unwrap(), [0; 12]);
    ask_for_the_list(&site, &again).read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
}

#[tokio::test]
async fn the_control_api_obeys_only_the_sandboxs_own_key() {
    let sandbox = Sandbox::new(Options::quick()).unwrap();
    let server = sandbox.serve(0).unwrap();
    let set = |settings: Value| Command::Set { settings: serde_json::from_value(settings).unwrap() };
    let stranger = Remote::new(&server.base_url, &sandbox.mint_key(&sandbox::Scope::ALL).unwrap()).unwrap();
    assert!(stranger.send::<Snapshot>(&Command::Snapshot).await.is_err());

    let remote = Remote::new(&server.base_url, &sandbox.api_key()).unwrap();
    let snapshot: Snapshot = remote.send(&set(json!({ "human_only": true }))).await.unwrap();
    assert!(snapshot.settings.human_only && !snapshot.settings.limits);
    let refused = remote.send::<Snapshot>(&set(json!({ "read_limit": -1 }))).await.unwrap_err();
    assert!(refused.to_string().starts_with("read_limit"));
    let id: Uuid = remote.send(&Command::AddThread { thread: NewThread::waiting("Help").into() }).await.unwrap();
    assert_eq!(sandbox.transcript(id).unwrap()[0].content, "Help");
}

#[tokio::test]
async fn webhooks_tell_of_replies_and_handoffs_on_public_api_threads_only() {
    let (deliver, mut delivered) = tokio::sync::mpsc::unbounded_channel();
    let receive = async move |axum::Json(body): axum::Json<Value>| deliver.send(body).unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().route("/hook", axum::routing::post(receive))).into_future());

    let site = Site::of(Sandbox::new(Options::quick()).unwrap());
    assert!(site.change_settings(|settings| settings.webhook_url = Some("http://hooks.invalid/".into())).is_err());
    site.change_settings(|settings| settings.webhook_url = Some(url)).unwrap();
    site.reply(site.add_thread(NewThread::asking("From the widget")).unwrap(), "Hi").await;
    let id = site.start_chat().await;
    site.send(id, "A person, please").await;
    let mut events = Vec::new();
    for _ in 0..2 {
        let body = tokio::time::timeout(Duration::from_secs(60), delivered.recv()).await.unwrap().unwrap();
        assert_eq!(body["data"]["conversation_id"], json!(id));
        events.push(body["event"].as_str().unwrap().to_owned());
    }
    events.sort();
    assert_eq!(events, ["public_api_human_handoff", "public_api_message_created"]);
}

#[test]
fn a_file_keeps_the_account_settings_and_threads_and_mints_no_id_twice() {
    let folder = tempfile::tempdir().unwrap();
    let open =
        || Sandbox::new(Options { file: Some(folder.path().join("s.db")), seed: Some(3), ..Options::quick() }).unwrap();
    let first = open();
    first.add_thread(NewThread::asking("Hi")).unwrap();
    first.change_settings(|settings| settings.own_key = true).unwrap();
    let account = (first.agent(), first.api_key());
    drop(first);
    for threads in 2..4 {
        let again = open();
        again.add_thread(NewThread::asking("Hi")).unwrap();
        assert_eq!((again.agent(), again.api_key()), account);
        assert_eq!((again.settings().own_key, again.threads().unwrap().len()), (true, threads));
    }
}

#[test]
fn a_damaged_file_is_set_aside_for_a_new_one_and_a_sound_one_is_kept() {
    let harms: [fn(&mut Vec<u8>); 4] =
        [|_| {}, |bytes| bytes[..100].fill(7), |bytes| bytes.truncate(9000), |bytes| bytes[5 * 4096..6 * 4096].fill(7)];
    for (position, harm) in harms.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("s.db");
        let open = || Sandbox::open_or_renew(Options { file: Some(file.clone()), ..Options::quick() }).unwrap();
        open().add_thread(NewThread::asking("Hi")).unwrap();
        let mut bytes = std::fs::read(&file).unwrap();
        harm(&mut bytes);
        std::fs::write(&file, bytes).unwrap();
        assert_eq!((open().is_new().unwrap(), file.with_extension("damaged").exists()), (position > 0, position > 0));
    }
}
