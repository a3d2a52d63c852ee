use e2e::eventually;
use sandbox::{NewThread, Origin, Role, Status};
use serde_json::json;

use super::shop;

#[tokio::test]
async fn a_delivery_to_the_secret_path_triggers_a_poll_and_is_not_itself_believed() {
    let (home, service, _) = shop();
    // Polling comes round to a closed thread only in its slow sweep.
    let closed = NewThread { origin: Origin::PublicApi, status: Status::Closed, ..NewThread::asking("Hi") };
    let id = service.add_thread(closed).unwrap();
    home.json(&["sync"]);
    assert_eq!(home.json(&["webhooks"])[0]["url"], json!(null));

    let watch = home.spawn(&["watch"]);
    watch.wait_for(|line| line["event"] == "ready");
    let url = home.json(&["webhooks", "on"])[0]["url"].as_str().unwrap().to_owned();
    let client = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap();
    let forged = json!({ "data": { "conversation_id": id, "message": { "role": "human", "content": "forgery" } } });
    let post = async |url: &str| client.post(url).json(&forged).send().await.ok().map(|reply| reply.status().as_u16());
    assert_eq!(eventually("the listener", async || post(&format!("{url}0")).await).await, 404);
    assert_eq!(post(&url).await, Some(204));

    service.change_settings(|settings| settings.webhook_url = Some(url.clone())).unwrap();
    service.add_message(id, Role::Human, "aubergine").unwrap();
    eventually("the hinted reply", async || home.json(&["search", "aubergine"]).pop()).await;
    assert_eq!(home.json(&["search", "forgery"]).len(), 0);

    // The sweep might have found that reply in time; nothing but a hint asks for a thread that never existed.
    assert_eq!(service.answered_with(404), 0);
    client.post(&url).json(&json!({ "conversation_id": service.agent() })).send().await.unwrap();
    eventually("the hinted request", async || (service.answered_with(404) > 0).then_some(())).await;

    home.json(&["webhooks", "off"]);
    eventually("the port to close", async || post(&url).await.is_none().then_some(())).await;
}
