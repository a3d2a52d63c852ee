//! Using a server that has the tools `apps` and `app_api`: the built-in one, or one at a URL.

use serde::{Deserialize, Serialize};

use super::{AppAnswer, AppCall, AppDetail, AppId, AppOperation, AppSummary, CallForm};
use crate::{Secret, notices, operations};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppServer {
    pub name: String,
    pub url: String,
    /// It takes a fixed token rather than a sign-in.
    pub has_token: bool,
    /// For a server that does not let clients register themselves.
    pub client_id: Option<String>,
}

/// Where apps are looked for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AppSource {
    /// `None`: the built-in server.
    pub server: Option<String>,
    /// `None`: the server's default.
    pub workspace_id: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListAppServers;

/// Signs in to a server if it asks for that, checks that it has the tools, and keeps it. Gives its apps.
///
/// The same name again replaces the server.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ConnectAppServer {
    pub name: String,
    pub url: String,
    pub token: Option<Secret>,
    pub client_id: Option<String>,
    pub client_secret: Option<Secret>,
    /// Only announce the sign-in page, as [`SignInPage`].
    pub no_browser: bool,
}

/// Signs in again to a server that answered with an error of kind `Key`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SignInToAppServer {
    pub server: String,
}

/// The page where the user must now sign in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignInPage {
    pub sign_in: String,
}

/// Forgets a server, with its tokens and its pins.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RemoveAppServer {
    pub server: String,
}

/// The workspaces that a server names, its default first. It need name none.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListAppWorkspaces {
    pub server: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListApps {
    pub source: AppSource,
}

/// Finds an app by its id or its name.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FindApp {
    pub source: AppSource,
    pub app: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DescribeApp {
    pub source: AppSource,
    pub app: AppId,
}

/// The form for one operation: from the app's contract, or else from the operation's `input`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetCallForm {
    pub source: AppSource,
    pub app: AppSummary,
    pub operation: AppOperation,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CallApp {
    pub server: Option<String>,
    pub call: AppCall,
    /// The user has agreed to this DELETE.
    pub confirmed: bool,
}

notices!(SignInPage);
operations! {
    ListAppServers => Vec<AppServer>,
    ConnectAppServer => Vec<AppSummary>,
    SignInToAppServer => (),
    RemoveAppServer => (),
    ListAppWorkspaces => Vec<String>,
    ListApps => Vec<AppSummary>,
    FindApp => AppSummary,
    DescribeApp => AppDetail,
    GetCallForm => CallForm,
    CallApp => AppAnswer,
}
