//! What the window, the command line and MCP may ask of the engine.

use serde::{Serialize, de::DeserializeOwned};

/// A request with one handler in the engine.
pub trait Operation: Serialize + DeserializeOwned + Send + 'static {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + Send + 'static;
}

/// Declares operations, each named after its type: `operations! { GetThread => Thread, }`.
#[macro_export]
macro_rules! operations {
    ($($request:ident => $output:ty),+ $(,)?) => {
        $(impl $crate::Operation for $request {
            const NAME: &'static str = stringify!($request);
            type Output = $output;
        })+
    };
}
