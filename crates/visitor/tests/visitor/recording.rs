//! A chat becomes a scenario that replays it.

use assistloop::NewConversation;
use model::{
    Message, MessageId,
    qa::{Chat, RecordedAct, RecordedTurn, Recording, Reply, Visitor, action_of, action_result},
};
use proptest::prelude::*;
use visitor::{Line, Session, record};

use crate::lab::{Lab, cases, verdict};

async fn answered(session: &mut Session) -> Chat {
    while session.chat().reply == Reply::Due {
        session.refresh(false).await.unwrap();
    }
    session.chat()
}

async fn lead_then_handoff(lab: &Lab, opening: &str) -> Chat {
    let mut session = Session::create(Line::attended(&lab.client), &NewConversation::default()).await.unwrap();
    session.send(opening).await.unwrap();
    let asking = answered(&mut session).await.pending_action().unwrap().clone();
    let fields =
        [("name", "Priya Raman"), ("email", "priya@corp.example")].map(|(key, value)| (key.into(), value.into()));
    session
        .answer(asking.id, action_result("collect_lead".into(), &action_of(&asking).unwrap(), fields))
        .await
        .unwrap();
    answered(&mut session).await;
    session.send("Can I talk to a person?").await.unwrap();
    answered(&mut session).await
}

#[tokio::test(start_paused = true)]
async fn a_recording_survives_rewording_but_not_a_lost_phrase_or_handoff() {
    let lab = Lab::new();
    let mut recording =
        record::from_own_chat(&lead_then_handoff(&lab, "A demo, please").await, Visitor::default()).unwrap();
    let loose = record::yaml(&recording).unwrap();
    assert!(recording.turns[1].suggestions.contains(&"one working day".into()));
    recording.turns[1].phrases.push("one working day".into());
    let strict = record::yaml(&recording).unwrap();
    assert_eq!(verdict(&lab.run_file(&strict).await.result), "Passed", "{strict}");

    lab.sandbox.set_answers(&sandbox::DEFAULT_ANSWERS.replace("within one working day.", "soon.")).unwrap();
    let reworded = lab.run_file(&loose).await.result;
    assert_eq!(verdict(&reworded), "Passed");
    assert!(
        reworded.turns[1].recorded.as_ref().unwrap().ends_with("working day.")
            && reworded.turns[1].reply.ends_with("soon.")
    );
    assert_eq!(verdict(&lab.run_file(&strict).await.result), "Failed: The reply is missing the expected text");

    lab.sandbox.set_answers(&sandbox::DEFAULT_ANSWERS.replace("[name, email]", "[name, email, vat]")).unwrap();
    assert_eq!(verdict(&lab.run_file(&loose).await.result), "Failed: The form asks for name, email, vat instead");

    lab.sandbox.set_answers(&sandbox::DEFAULT_ANSWERS.replacen("hand_off: true", "hand_off: false", 1)).unwrap();
    assert_eq!(verdict(&lab.run_file(&loose).await.result), "Failed: No handoff came");
}

#[tokio::test(start_paused = true)]
async fn a_customers_thread_replays_with_fake_details() {
    let lab = Lab::new();
    let opening = "A demo? I'm Łukasz Nowak (łukasz.o'neil@corp.example, +44 20 7946 0958), 12 Harbour View Road. \
                   Card 5555-5555-5555-4444, DE89 3704 0044 0532 0130 00, id 078-05-1120, order 48213 of 2029-12-01. łukasz";
    let mut chat = lead_then_handoff(&lab, opening).await;
    let reply = |role: &str, text: &str| Message {
        id: MessageId(uuid::Uuid::new_v4()),
        role: role.into(),
        content: Some(text.into()),
        ..chat.messages[0].clone()
    };
    let more = [reply("human", "Hi Priya"), reply("visitor", "ping"), reply("assistant", "pong")];
    chat.messages.extend(more);
    let recording = record::from_customer(&chat).unwrap();
    let said = "A demo? I'm Jane Doe (jane@example.com, +1 202 555 0100), 1 Example Street. \
                Card 4242 4242 4242 4242, GB82 WEST 1234 5698 7654 32, id 123-45-6789, order 48213 of 2029-12-01. Jane";
    assert_eq!(recording.turns[0].act, RecordedAct::Say(said.into()));
    let text = record::yaml(&recording).unwrap();
    assert!(!["priya", "raman", "corp", "nowak"].iter().any(|real| text.to_lowercase().contains(real)), "{text}");
    assert_eq!(verdict(&lab.run_file(&text).await.result), "Passed", "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_was_typed_is_said_again(text in r#"[a#!'"{0~-](\{\{|\}\}|[ :,#&*!|>'"\\\[é退\n\u{85}]|no|a long word ){0,40}[a:}]"#) {
        let (replies, action, fields, hands_off, suggestions, phrases) = Default::default();
        let turns = vec![RecordedTurn { act: RecordedAct::Say(text.clone()), replies, action, fields, hands_off, suggestions, phrases }];
        let file = record::yaml(&Recording { name: text.clone(), visitor: Visitor::default(), turns, scrubbed: false }).unwrap();
        let (read, said) = (format!("{:?}", cases(&file)[0].scenario), format!("Say({text:?})"));
        prop_assert!(read.contains(&said), "{} {}", file, read);
    }
}
