use std::fs;

use axum::{Router, http::StatusCode};
use e2e::Home;
use tokio::net::TcpListener;

use super::{MODEL, import, shop};

fn complaint(home: &Home, arguments: &[&str], endpoint: &str, code: i32) -> String {
    let failed = home.cli(arguments).env("HF_ENDPOINT", endpoint).assert().code(code);
    String::from_utf8_lossy(&failed.get_output().stderr).into()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_or_wrong_download_leaves_no_model() {
    for (status, cause) in [(StatusCode::NOT_FOUND, "404"), (StatusCode::OK, "checksum")] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let hub = Router::new().fallback(async move || (status, "Sign in to this network"));
        let server = tokio::spawn(async { axum::serve(listener, hub).await });
        let home = Home::new();
        import(&home, &shop());
        assert!(complaint(&home, &["topics"], &endpoint, 3).contains(cause));
        assert!(home.json(&["model"]).iter().all(|model| model["installed"] == false));
        // A mistake is found before any download, and the rest works without one.
        assert!(!complaint(&home, &["topics", "after:soon"], &endpoint, 2).contains("Downloading"));
        assert_eq!(home.json(&["report"])[0]["conversations"], 7);
        server.abort();
    }
}

#[test]
fn a_folder_is_refused_unless_its_model_runs_and_is_never_removed() {
    let home = Home::new();
    let folder = home.files().join("own");
    fs::create_dir(&folder).unwrap();
    let refusal =
        || String::from_utf8_lossy(&home.cli(&["model", "own"]).assert().code(2).get_output().stderr).into_owned();
    assert!(refusal().contains("holds no model"));

    for file in ["config.json", "tokenizer.json"] {
        fs::copy(MODEL.join(file), folder.join(file)).unwrap();
    }
    let weights = fs::read(MODEL.join("model.safetensors")).unwrap();
    for (bytes, cause) in
        [(&b"version https://git-lfs"[..], "not a safetensors file"), (&weights[..100_000], "cut short")]
    {
        fs::write(folder.join("model.safetensors"), bytes).unwrap();
        assert!(refusal().contains(cause));
    }
    fs::write(folder.join("model.safetensors"), weights).unwrap();
    assert_eq!(home.json(&["model", "own"])[2]["chosen"], true);
    assert_eq!(home.json(&["model", "--remove"]).len(), 2);
    assert!(folder.join("model.safetensors").exists());
}
