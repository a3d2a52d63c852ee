use std::fs;

use e2e::{Home, Service};
use serde_json::Value;

use super::{home_with_model, import, shop};

/// Runs a scenario in which a person gives `reply`, and gives the exit status and the results.
fn test(home: &Home, cases: &[(&str, &str)]) -> (Option<i32>, Vec<Value>) {
    for (index, (reply, expect)) in cases.iter().enumerate() {
        let steps = format!(
            "steps:\n  - say: ping\n  - expect: {{ means: Pong! }}\n  - operator: {reply}\n  - expect: {{ {expect}, within: 1s }}"
        );
        fs::write(home.files().join(format!("{index}.yaml")), format!("name: '{index:02}'\n{steps}\n")).unwrap();
    }
    let names: Vec<_> = (0..cases.len()).map(|index| format!("{index}.yaml")).collect();
    let output = home.cli(&["--json", "test"]).args(names).output().unwrap();
    let lines = String::from_utf8_lossy(&output.stdout);
    let mut results: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    results.sort_by_key(|result| result["name"].to_string());
    (output.status.code(), results)
}

#[test]
fn a_rewording_passes_with_its_score_and_a_changed_fact_does_not() {
    let (home, service) = (home_with_model(), Service::start());
    home.connect("Shop", &service);
    let refunds = "means: Refunds take 5 days.";
    let cases = [
        ("Happy to help! We process every refund in five working days. Anything else?", refunds, None),
        ("Refunds take 50 days.", refunds, Some("does not say 5 days")),
        ("Refunds take 5 weeks.", refunds, Some("does not say 5 days")),
        ("Refunds take 50 days, and delivery takes 5 days.", refunds, Some("says 50 days, not 5 days")),
        ("You can't return sale items.", "means: You can return sale items.", Some("is negative")),
        ("We are closed on Saturday.", "means: We are open on Saturday.", Some("closed")),
        ("We ship to Canada.", "means: We ship to Brazil., min_score: 0.3", Some("does not say Brazil")),
        ("Your order has been cancelled.", "means: Your order has shipped.", Some("stands for “shipped”")),
        ("Your claim was received.", "means: Your claim was approved.", Some("stands for “approved”")),
        ("Our jackets fit true to size.", refunds, Some("not close in meaning")),
        ("We process every refund in five days.", "means: Refunds take 5 days., min_score: 0.99", Some("needs 0.99")),
    ];
    let (status, results) = test(&home, &cases.map(|(reply, expect, _)| (reply, expect)));
    assert_eq!((status, results.len()), (Some(1), cases.len()));
    for ((reply, _, cause), result) in cases.iter().zip(&results) {
        let summary = result["failure"]["summary"].as_str();
        assert!(
            cause.map_or(summary.is_none(), |cause| summary.is_some_and(|it| it.contains(cause))),
            "{reply}: {summary:?}"
        );
    }
    let score = results[0]["turns"][0]["closeness"][0]["score"].as_f64();
    assert!(score.is_some_and(|score| (0.6..1.0).contains(&score)), "{}", results[0]);
}

#[test]
fn a_topic_becomes_a_scenario_over_its_phrasings() {
    let (home, service) = (home_with_model(), Service::start());
    import(&home, &shop());
    let topic = home.json(&["topics"])[0]["id"].as_str().unwrap().to_owned();
    let phrasings = home.json(&["topic", &topic, "--scenario"])[0]["phrasings"].clone();
    assert!(phrasings.as_array().unwrap().len() > 1);

    home.connect("Live", &service);
    let output = home.cli(&["--json", "test"]).arg(home.path().join("scenarios")).output().unwrap();
    let results = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut asked: Vec<_> = results.map(|result| result.unwrap()).collect();
    asked.sort_by_key(|result| result["row"].as_u64());
    assert_eq!(Value::from_iter(asked.iter().map(|result| result["turns"][0]["asked"].clone())), phrasings);
}
