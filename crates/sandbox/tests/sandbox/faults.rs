use std::time::Duration;

use sandbox::{Endpoint, NewThread};
use serde_json::json;
use tokio::time::timeout;

use crate::{Site, pass};

#[tokio::test(start_paused = true)]
async fn every_failure_strikes_before_or_after_the_write() {
    let failures =
        [("503", Some(503)), ("429", Some(429)), ("422", Some(422)), ("html", Some(502)), ("revoked", Some(401))];
    for (kind, status) in failures.into_iter().chain([("scope", Some(403)), ("cut", None), ("hang", None)]) {
        for (when, stored) in [("", 0), (",after", 1)] {
            let site = Site::new();
            let id = site.add_thread(NewThread::default()).unwrap();
            site.inject(format!("{kind},on=reply,times=1{when}").parse().unwrap());
            assert_eq!(site.get("").await.status, 200);
            let exchange = async {
                let path = site.path(&format!("/{id}/human-messages"));
                let (head, body) = site.raw("POST", &path, json!({ "content": "Hi" })).await.into_parts();
                axum::body::to_bytes(body, usize::MAX).await.ok().map(|_| head.status.as_u16())
            };
            let outcome = timeout(Duration::from_secs(3600), exchange).await;
            assert_eq!(outcome.is_err(), kind == "hang");
            assert_eq!((outcome.ok().flatten(), site.texts(id).len()), (status, stored), "{kind}{when}");
            assert_eq!(site.reply(id, "Hi").await.status, 201);
            assert_eq!((site.requests_to(Endpoint::Reply), site.answered_with(201)), (2, 1));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_write_lands_after_its_client_has_given_up() {
    let site = Site::new();
    let id = site.add_thread(NewThread::default()).unwrap();
    site.inject("latency=20000".parse().unwrap());
    assert!(timeout(Duration::from_secs(15), site.reply(id, "Late")).await.is_err());
    assert!(site.texts(id).is_empty());
    pass(6).await;
    assert_eq!(site.texts(id), ["Late"]);
}

#[tokio::test(start_paused = true)]
async fn a_delayed_answer_is_stale() {
    let site = Site::new();
    site.inject("latency=5000,after".parse().unwrap());
    let meanwhile = async {
        pass(1).await;
        site.add_thread(NewThread::default()).unwrap();
    };
    assert_eq!(tokio::join!(site.get(""), meanwhile).0.json["meta"]["total"], 0);
}

#[tokio::test(start_paused = true)]
async fn random_faults_repeat_with_their_seed() {
    let run = async || {
        let site = Site::new();
        site.inject("500,rate=0.3".parse().unwrap());
        let mut failed = Vec::new();
        for _ in 0..100 {
            failed.push(site.get("").await.status == 500);
        }
        failed
    };
    let failed = run().await;
    assert!((15..45).contains(&failed.iter().filter(|failed| **failed).count()));
    assert_eq!(failed, run().await);
}
