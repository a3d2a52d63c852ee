//! The example scenarios, built in so that the window can offer them.

macro_rules! examples {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../examples/scenarios/", $name)))),+]
    };
}

pub(super) const EXAMPLES: &[(&str, &str)] = examples![
    "answer.yaml",
    "errors/blank-message.yaml",
    "errors/closed.yaml",
    "errors/conflict.yaml",
    "errors/credits.yaml",
    "errors/disabled.yaml",
    "errors/expired-token.yaml",
    "errors/not-found.yaml",
    "errors/revoked-key.yaml",
    "errors/scope.yaml",
    "errors/wrong-signature.yaml",
    "greeting.yaml",
    "handoff.yaml",
    "identity.yaml",
    "lead.yaml",
    "phrasings.csv",
    "phrasings.yaml",
    "steady.yaml",
    "two-messages.yaml",
];
