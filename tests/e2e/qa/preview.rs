//! The visitor preview, when the agent will not simply chat.

use e2e::{Home, Service, Window};
use sandbox::{ActionShape, Endpoint, NewThread, Origin, Status, Visitor};

pub async fn say(window: &Window, text: &str) {
    window.fill("Message as the visitor", text).await;
    window.press("Enter").await;
}

pub async fn open_qa(home: &Home, service: &Service) -> Window {
    home.connect("Shop", service);
    let window = Window::open(home).await;
    window.click_button("QA").await;
    window
}

#[tokio::test]
async fn the_preview_explains_each_refusal_and_keeps_what_was_typed() {
    let (home, service) = (Home::new(), Service::start());
    let window = open_qa(&home, &service).await;

    service.change_settings(|settings| settings.agent_disabled = true).unwrap();
    window.click_button("Start a chat").await;
    window.wait_for_text(".widget .problem", "The agent is disabled").await;
    window.wait_for_text(".req", "503").await;

    service.change_settings(|settings| (settings.agent_disabled, settings.credit_cap) = (false, Some(0))).unwrap();
    window.click_button("Start a chat").await;
    say(&window, "A demo please").await;
    window.wait_for_text(".widget .problem", "credits are used up").await;

    service
        .change_settings(|settings| (settings.credit_cap, settings.action_shape) = (None, ActionShape::Hidden))
        .unwrap();
    window.press("Enter").await;
    window.wait_for_text(".said.me", "A demo please").await;
    window.fill("Action result as JSON", r#"{"action":"collect_lead","result":[{"name":"Jo"}]}"#).await;
    window.click_button("Send details").await;
    window.wait_for_text(".said", "Thank you, Jo").await;

    service.set_status(service.threads().unwrap()[0].id, Status::Closed).unwrap();
    window.wait_for_text(".widget footer", "This chat has ended").await;
}

#[tokio::test]
async fn a_customers_open_chat_is_resumed_only_after_a_warning_and_identity_asks_for_the_secret() {
    let (home, service) = (Home::new(), Service::start());
    let visitor = Visitor { id: "user-7".into(), ..Visitor::default() };
    service
        .add_thread(NewThread { origin: Origin::PublicApi, visitor, ..NewThread::waiting("My parcel is late") })
        .unwrap();
    let window = open_qa(&home, &service).await;

    window.click_button("Visitor…").await;
    window.click_button("With an id").await;
    window.fill("Visitor id", "user-7").await;
    window.press("Enter").await;
    window.wait_for_text("dialog", "may be a real customer").await;
    window.click_button("Resume anyway").await;
    window.wait_for_text(".said.me", "My parcel is late").await;
    assert_eq!(service.requests_to(Endpoint::Send), 0);

    service.change_settings(|settings| settings.identity_required = true).unwrap();
    window.click_button("New chat").await;
    window.wait_for_text("dialog", "verified visitors only").await;
    window.fill("Visitor id", "user-8").await;
    window.fill("Name", "Jane Doe").await;
    window.fill("Identity secret", &service.identity_secret()).await;
    window.press("Enter").await;
    window.wait_for_text(".stage .head", "Chatting as Jane Doe").await;
    assert!(service.threads().unwrap()[0].visitor.identity_verified);

    window.click_text(".req", "create").await;
    window.click_text(".payload button", "Request").await;
    window.wait_for_text(".payload", "$IDENTITY_TOKEN").await;
}

#[tokio::test]
async fn the_first_words_of_a_new_chat_go_to_its_message_box_and_fire_no_shortcut() {
    let (home, service) = (Home::new(), Service::start());
    service.add_thread(NewThread::waiting("Where is my refund?")).unwrap();
    home.connect("Shop", &service);
    let window = Window::open(&home).await;
    window.click(".thread-row").await;
    window.click_button("Visitor preview").await;
    window.wait_for_text(".widget", "Where is my refund?").await;
    window.click_button("New chat").await;
    window.wait_for(".widget textarea:focus").await;
    window.type_text("Hello there").await;
    assert_eq!(window.texts(".widget textarea").await, ["Hello there"]);
}
