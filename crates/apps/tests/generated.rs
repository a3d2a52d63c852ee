//! Made-up contracts, and calls to them. `scripts/fuzz contract` runs many more.

use apps::{Contract, lists};
use model::apps::{AppCall, AppId, Method};
use percent_encoding::percent_decode_str;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

const TEMPLATE: &str = "/|/|a|{a}|{b}|/{a}|{|}|{}|.|..|%2F|%|é|:x|~1";
const PATH: &str = "/|/|a|1|,|.|..|%2e|%2E|%252e|%2F|%5C|\\|%|%00|%FF|%C3|é|;| |\t|:x|@|{|#";
const QUERY: &str = "a|b|a=|&a=|&b=|a[]=|a[b]=|1|-1e999|true|,|%7C|&|=|[|]|%|%FF|{}|é|+";
const KEYWORDS: &str = "type|items|properties|a|b|required|$ref|allOf|oneOf|anyOf|not|enum|const|nullable|pattern|format|minimum|\
    exclusiveMinimum|multipleOf|maxLength|default|additionalProperties|readOnly|$id|$schema|$defs|$anchor|$dynamicRef";
const WORDS: &str = "string|integer|number|array|object|boolean|null|a|b|date|([|#|#/|#a|#/paths|#/components/schemas/A|\
    #/components/schemas/B|#/components/schemas/A/items|#/components/schemas/%41|#/components/~|other.json";

fn one_of(list: &'static str) -> impl Strategy<Value = &'static str> + Clone {
    select(list.split('|').collect::<Vec<_>>())
}

fn joined(list: &'static str) -> impl Strategy<Value = String> {
    vec(one_of(list), 0..6).prop_map(|pieces| pieces.concat())
}

/// JSON in the words of a schema, which often is one.
fn schema() -> impl Strategy<Value = Value> {
    let word = one_of(WORDS);
    let leaf = prop_oneof![
        select(vec![json!(null), json!(true), json!(false), json!(0), json!(-1), json!(1e308), json!({})]),
        word.clone().prop_map(Value::from),
        word.prop_map(|word| if word.contains('#') { json!({ "$ref": word }) } else { json!({ "type": word }) }),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            1 => vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => vec((one_of(KEYWORDS), inner), 1..4).prop_map(Value::from_iter),
        ]
    })
}

prop_compose! {
    fn document()(
        version in one_of("3.0.3|3.1.0|list"),
        template in prop_oneof![Just("/{a}".to_owned()), joined(TEMPLATE)],
        style in one_of("form|deepObject|pipeDelimited"),
        media in one_of("application/json|application/x-www-form-urlencoded|text/plain"),
        [a, b, parameter, body] in [schema(), schema(), schema(), schema()],
    ) -> Value {
        let parameters = ["path", "query"].map(|place| json!({ "name": "a", "in": place, "style": style, "schema": parameter }));
        let operation = json!({
            "x-automation": true, "parameters": parameters, "requestBody": { "content": { media: { "schema": body } } },
        });
        match version {
            "list" => json!([{ "method": "POST", "path": template, "input": body }]),
            _ => json!({
                "openapi": version, "paths": { template: { "post": operation } },
                "components": { "schemas": { "A": a, "B": b } },
            }),
        }
    }
}

fn call(path: String, query: Option<String>, body: Option<Value>) -> AppCall {
    AppCall { path, query, body, ..AppCall::new(Method::Post, AppId("app".into()), "") }
}

fn config() -> ProptestConfig {
    // The default has PROPTEST_CASES and PROPTEST_RNG_SEED, where they are set.
    let given = ProptestConfig::default();
    let rng_seed = if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { given.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..given }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_contract_that_is_read_is_read_again_the_same_and_passes_only_listed_calls(
        document in document(),
        path in prop_oneof![Just("1".to_owned()), joined(PATH)],
        query in proptest::option::of(joined(QUERY)),
        body in proptest::option::of(schema()),
    ) {
        let Ok(contract) = Contract::read(&document.to_string()) else { return Ok(()) };
        prop_assert_eq!(Contract::read(&contract.to_json()).unwrap().operations(), contract.operations());
        let call = call(path, query, body);
        prop_assert!(contract.check(&call).is_err() || lists(&contract.operations(), &call));
    }

    #[test]
    fn no_path_that_matches_a_template_climbs_out_of_it(template in joined(TEMPLATE), [a, b] in [joined(PATH), joined(PATH)]) {
        let Ok(contract) = Contract::read(&json!([{ "method": "POST", "path": template }]).to_string()) else {
            return Ok(());
        };
        let path = template.replace("{a}", &a).replace("{b}", &b);
        if contract.check(&call(path.clone(), None, None)).is_ok() {
            let decoded = (0..3).fold(path, |text, _| percent_decode_str(&text).decode_utf8_lossy().into_owned());
            prop_assert!(decoded.split(['/', '\\']).all(|segment| segment != ".." && segment != "."), "{decoded}");
        }
    }
}
