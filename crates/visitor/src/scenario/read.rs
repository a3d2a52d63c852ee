//! From a tree to a scenario.

use model::{
    ActionResult, check_content,
    qa::{Identity, Visitor},
};

use super::{
    Act, Expectation, SandboxSetup, Scenario, Share, Step, Waits,
    expectation::duration,
    pattern::Patterns,
    tree::{Node, Read, Slip, Value, slip},
};

pub const SCENARIO_KEYS: [&str; 10] =
    ["name", "description", "tags", "visitor", "rows", "pass", "within", "settle", "sandbox", "steps"];
pub const STEP_KEYS: [&str; 11] = [
    "say",
    "expect",
    "submit",
    "submit_from",
    "action_result",
    "operator",
    "mode",
    "start",
    "close",
    "reopen",
    "delete",
];
const MOST_STEPS: usize = 2000;
const MOST_VISITORS: u32 = 100;
const LONGEST_VISITOR_ID: usize = 200;

/// Goes on past a bad step, so that one look shows every mistake.
pub(super) fn scenario(root: &Node, fallback_name: &str, patterns: &mut Patterns) -> Result<Scenario, Vec<Slip>> {
    let (mut scenario, steps) = heading(root, fallback_name).map_err(|slip| vec![slip])?;
    let mut slips = Vec::new();
    for (number, node) in (1..).zip(steps) {
        match act(node, scenario.waits, patterns) {
            Ok(act) => scenario.steps.push(Step { number, line: node.line, act }),
            Err(slip) => slips.push(slip),
        }
    }
    if let Some(first) = scenario.steps.first().filter(|first| !matches!(first.act, Act::Start)) {
        scenario.steps.insert(0, Step { number: 0, line: first.line, act: Act::Start });
    }
    if slips.is_empty() {
        slips.extend((0..scenario.steps.len()).filter_map(|index| out_of_place(&scenario.steps, index)));
    }
    if slips.is_empty() { Ok(scenario) } else { Err(slips) }
}

fn heading<'a>(root: &'a Node, fallback_name: &str) -> Read<(Scenario, &'a [Node])> {
    let mut scenario = Scenario {
        name: fallback_name.into(),
        tags: Vec::new(),
        sandbox: None,
        visitor: Visitor::default(),
        pass: Share { needed: 1, of: 1 },
        waits: Waits::default(),
        steps: Vec::new(),
    };
    let mut steps = None;
    for (key, node) in root.entries("A scenario", &SCENARIO_KEYS)? {
        match key {
            "name" => scenario.name = model::one_line(node.text(key)?, 200),
            "tags" if matches!(&node.value, Value::List(tags) if tags.is_empty()) => {}
            "tags" => {
                let tags = node.texts(key)?.into_iter().flat_map(|tags| tags.split(','));
                scenario.tags = tags.map(|tag| tag.trim().to_lowercase()).collect();
            }
            "visitor" => scenario.visitor = visitor(node)?,
            "pass" => scenario.pass = share(node)?,
            "within" => scenario.waits.within = duration(node, key)?,
            "settle" => scenario.waits.settle = Some(duration(node, key)?),
            "sandbox" => {
                let mut settings = node.object("`sandbox`")?;
                let fault = settings.shift_remove("fault").map(|it| it.as_str().map_or(it.to_string(), str::to_owned));
                scenario.sandbox = Some(SandboxSetup { line: node.line, settings, fault });
            }
            "steps" => steps = Some(node),
            _ => _ = node.text(key)?,
        }
    }
    match steps.map(|steps| &steps.value) {
        Some(Value::List(steps)) if steps.len() > MOST_STEPS => {
            Err(steps[MOST_STEPS].slip(format!("A scenario takes {MOST_STEPS} steps at most."), "Split it up."))
        }
        Some(Value::List(steps)) if !steps.is_empty() => Ok((scenario, steps)),
        _ => Err(steps.unwrap_or(root).slip(
            "A scenario needs a list of steps.",
            "Under `steps:`, begin each step with a dash, as in `- say: Hello`.",
        )),
    }
}

fn visitor(node: &Node) -> Read<Visitor> {
    let mut visitor = Visitor::default();
    for (key, node) in node.entries("`visitor`", &["id", "identity", "name", "email", "claims"])? {
        match key {
            "id" if node.text(key)?.chars().count() > LONGEST_VISITOR_ID => {
                return Err(node.slip(format!("`id` takes {LONGEST_VISITOR_ID} characters at most."), "Shorten it."));
            }
            "id" => visitor.id = Some(node.text(key)?.into()),
            "name" => visitor.name = Some(node.text(key)?.into()),
            "email" => visitor.email = Some(node.text(key)?.into()),
            "claims" => visitor.claims = node.object("`claims`")?,
            _ => {
                visitor.identity = Some(match node.word(key, &["valid", "expired", "wrongly_signed"])? {
                    "valid" => Identity::Valid,
                    "expired" => Identity::Expired,
                    _ => Identity::WronglySigned,
                });
            }
        }
    }
    if visitor.claims.contains_key("sub") {
        let why = "`sub` is the test visitor's own id, which keeps a run out of real customers' conversations.";
        return Err(node.slip(why, "Leave it out. `id` adds a label to it."));
    }
    if visitor.identity.is_none() && (visitor.name.is_some() || visitor.email.is_some() || !visitor.claims.is_empty()) {
        return Err(node.slip("A name, an email and claims reach the agent only in a token.", "Add `identity: valid`."));
    }
    Ok(visitor)
}

fn share(node: &Node) -> Read<Share> {
    let parts = node.text("pass")?.split_once('/');
    let share =
        parts.and_then(|(needed, of)| Some(Share { needed: needed.trim().parse().ok()?, of: of.trim().parse().ok()? }));
    share.filter(|share| (1..=share.of).contains(&share.needed) && share.of <= MOST_VISITORS).ok_or_else(|| {
        let message = format!("`pass` takes how many visitors must pass, of {MOST_VISITORS} at most.");
        node.slip(message, "For four of five, write `pass: 4/5`.")
    })
}

fn act(node: &Node, waits: Waits, patterns: &mut Patterns) -> Read<Act> {
    let nothing = Node { line: node.line, value: Value::Nothing };
    let (key, value) = match &node.value {
        Value::Text { text, .. } if !text.contains(':') => (node.word("A step", &STEP_KEYS)?, &nothing),
        Value::Map(entries) if entries.len() > 1 && node.line != entries[1].0.line => {
            let advice =
                "Begin it with a dash if it is a step of its own; indent it further if it belongs to the one above.";
            return Err(entries[1].0.slip("A step takes one key, and this is its second.", advice));
        }
        _ => match node.entries("A step", &STEP_KEYS)?[..] {
            [entry] => entry,
            _ => return Err(node.slip("A step takes one key.", "Begin each step with its own dash.")),
        },
    };
    Ok(match key {
        "say" => Act::Say(value.text(key)?.into()),
        "operator" => Act::Operator(value.text(key)?.into()),
        "expect" => Act::Expect(Expectation::read(value, waits, patterns)?),
        "submit" => Act::Submit(value.object("`submit`")?),
        "submit_from" => {
            Act::SubmitFrom(serde_json::from_value(value.object("`submit_from`")?.into()).map_err(|cause| {
                let advice =
                    "Write, for example, `submit_from: { app: Orders, path: \"orders?email={visitor.email}\" }`.";
                value.slip(format!("This is not a call to an app: {cause}."), advice)
            })?)
        }
        "action_result" => Act::ActionResult(action_result(value)?),
        "mode" => Act::Mode(value.word(key, &["ai", "human"])?.into()),
        _ if !matches!(value.value, Value::Nothing) && value.flag(key) != Ok(true) => {
            return Err(value.slip(format!("`{key}` takes no value."), format!("Write just `- {key}`.")));
        }
        "start" => Act::Start,
        "close" => Act::Close,
        "reopen" => Act::Reopen,
        _ => Act::Delete,
    })
}

fn action_result(node: &Node) -> Read<ActionResult> {
    let mut result = ActionResult { action: String::new(), result: Vec::new(), agent_action_uuid: None };
    for (key, node) in node.entries("`action_result`", &["action", "result", "agent_action_uuid"])? {
        match (key, &node.value) {
            ("action", _) => result.action = node.text(key)?.into(),
            ("agent_action_uuid", _) => result.agent_action_uuid = Some(node.text(key)?.into()),
            (_, Value::List(items)) => {
                result.result = items.iter().map(|item| item.object("Each item of `result`")).collect::<Read<_>>()?;
            }
            _ => return Err(node.slip("`result` takes a list of maps.", "Write `result: [{ name: Jane Doe }]`.")),
        }
    }
    match result.action.is_empty() {
        true => Err(node.slip("`action_result` needs the action's slug.", "Add, for example, `action: collect_lead`.")),
        false => Ok(result),
    }
}

/// What is wrong with a step only because of its neighbours.
fn out_of_place(steps: &[Step], index: usize) -> Option<Slip> {
    let step = &steps[index];
    let expects_error = |step: &Step| step.expectation().is_some_and(|expected| expected.error().is_some());
    match &step.act {
        Act::Say(text) | Act::Operator(text) if !steps.get(index + 1).is_some_and(expects_error) => {
            let advice = "To test that it is refused, follow it with `- expect: { error: validation_failed }`.";
            check_content(text).err().map(|cause| slip(step.line, cause.to_string(), advice))
        }
        Act::Expect(_) if expects_error(step) && steps[index - 1].expectation().is_some() => {
            Some(slip(step.line, "An `error` is about the step just before it.", "Move it up to that step."))
        }
        Act::Expect(expected) if expected.wants_reply() => {
            let opening = steps[..index].iter().rfind(|step| step.expectation().is_none())?;
            let advice = "Put a `say` before it or, to check the greeting, `- start`.";
            (opening.number == 0).then(|| slip(step.line, "Nothing has been said yet, so no reply can come.", advice))
        }
        _ => None,
    }
}
