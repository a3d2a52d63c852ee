//! Connecting, and where the key may and may not go.

use e2e::{Home, Service};
use sandbox::Scope;

use super::{is_event, one_waiting, stderr};

#[test]
fn a_failed_check_names_its_cause_and_adds_no_workspace() {
    let (home, mut service) = (Home::new(), Service::start());
    let (agent, key, url) = (service.agent().to_string(), service.api_key(), service.base_url.clone());
    let refused = |key: &str, agent: &str, url: &str, status: i32, cause: &str| {
        home.set_key(Some(key));
        let said = stderr(
            &home.cli(&["connect", "Shop", "--agent", agent, "--base-url", url]).assert().code(status).stdout(""),
        );
        assert!(said.contains(cause), "{said}");
    };
    refused("wrong", &agent, &url, 3, "refused the API key");
    refused(&service.mint_key(&[Scope::Edit]).unwrap(), &agent, &url, 3, "lacks a scope");
    refused(&key, "497f6eca-6276-4993-bfeb-53cbbbba6f08", &url, 3, "No agent with this id");
    refused(&key, "not-a-uuid", &url, 2, "is not an agent id");
    refused(&key, &agent, "http://shop.example", 2, "must start with https://");
    home.set_key(None);
    let mut pasted = home.cli(&["connect", "Shop", "--agent", &agent, "--base-url", &url]);
    assert!(stderr(&pasted.write_stdin("k".repeat(4097)).assert().code(2)).contains("too long for an API key"));
    service.stop();
    refused(&key, &agent, &url, 3, "cannot be reached");
    assert!(home.json(&["workspaces"]).is_empty());
}

#[test]
fn the_key_in_the_environment_is_never_stored() {
    let (home, service, id) = one_waiting();
    home.json(&["reply", &id, "On it"]);
    let mut folders = vec![home.path()];
    let mut files = 0;
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files += 1;
                assert!(
                    !String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(&service.api_key()),
                    "{path:?}"
                );
            }
        }
    }
    assert!(files >= 3);
    home.set_key(None);
    assert!(stderr(&home.cli(&["sync"]).assert().code(3)).contains("LOOPDESK_API_KEY"));
    assert_eq!(home.json(&["search"]).len(), 1, "reading needs no key");
}

#[test]
fn the_key_in_the_environment_goes_to_the_selected_workspaces_server_alone() {
    let (home, other, _) = one_waiting();
    let selected = Service::start();
    home.connect("Second", &selected);
    other.reset_tallies();
    let watch = home.spawn(&["watch", "--all"]);
    assert_eq!(watch.wait_for(is_event("ready"))["workspace"], "Second");
    e2e::wait_until("three polls", || selected.requests_to(sandbox::Endpoint::List) > 5);
    assert!(other.tallies().is_empty());
}

#[test]
fn a_name_in_use_for_another_agent_is_refused_whatever_its_case() {
    let (home, _service, _) = one_waiting();
    let other = Service::start();
    home.set_key(Some(&other.api_key()));
    let refused = home
        .cli(&["connect", "SHOP", "--agent", &other.agent().to_string(), "--base-url", &other.base_url])
        .assert()
        .code(2);
    assert!(stderr(&refused).contains("is taken"));
    assert!(stderr(&home.cli(&["search", "--workspace", "Shpo"]).assert().code(2)).contains("There are: Shop"));
}
