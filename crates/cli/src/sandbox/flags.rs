//! A flag for each of the sandbox's settings, made from its own table of them.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use sandbox::{KNOBS, Knob, KnobKind, Settings};
use serde_json::{Map, Value};

/// The settings that were named on the command line.
pub struct SettingFlags(pub Map<String, Value>);

/// A switch that starts on has a `--no-` flag. Either takes `=false`, to undo what a data file remembers.
fn flag(knob: &'static Knob) -> Arg {
    let default = knob.text_in(&Settings::default());
    let name = knob.name.trim_end_matches("_ms").replace('_', "-");
    let flag = Arg::new(knob.name).help_heading(knob.group.title());
    let help = format!("{}. {}", knob.label, knob.help);
    let (value_name, choices) = match knob.kind {
        KnobKind::Toggle => {
            let negated = default == "true";
            let (name, help) =
                if negated { (format!("no-{name}"), format!("Switch off: {help}")) } else { (name, help) };
            let read = move |text: &str| knob.read(text).map(|on| Value::from(on != negated));
            let switch = flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL");
            return switch.long(&*name.leak()).help(help).value_parser(read);
        }
        KnobKind::Number if knob.name.ends_with("_ms") => ("MS", String::new()),
        KnobKind::Number | KnobKind::SignedNumber | KnobKind::OptionalNumber => ("N", String::new()),
        KnobKind::OptionalText => ("URL", String::new()),
        KnobKind::Choice(words) => ("WORD", format!(": {}", words.join(", "))),
    };
    let default = if default.is_empty() { default } else { format!(" [default: {default}]") };
    flag.long(&*name.leak())
        .help(format!("{help}{choices}{default}"))
        .value_name(value_name)
        .allow_negative_numbers(true)
        .value_parser(move |text: &str| knob.read(text))
}

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        command.args(KNOBS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |knob: &Knob| Some((knob.name.to_owned(), matches.get_one::<Value>(knob.name)?.clone()));
        Ok(Self(KNOBS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
