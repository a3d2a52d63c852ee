//! The window's five files, compiled into the program. They are the only pages the webview may load.

use std::borrow::Cow;

use tauri::{
    Runtime,
    utils::assets::{AssetKey, AssetsIter, CspHash},
};

static FILES: [(&str, &[u8]); 5] = [
    ("/index.html", include_bytes!("../../ui/index.html")),
    ("/boot.js", include_bytes!("../../ui/boot.js")),
    ("/ui.css", include_bytes!(concat!(env!("OUT_DIR"), "/ui.css"))),
    ("/ui.js", include_bytes!(concat!(env!("OUT_DIR"), "/ui.js"))),
    ("/ui_bg.wasm", include_bytes!(concat!(env!("OUT_DIR"), "/ui_bg.wasm"))),
];

pub struct Bundled;

impl<R: Runtime> tauri::Assets<R> for Bundled {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        FILES.iter().find(|(path, _)| *path == key.as_ref()).map(|(_, bytes)| Cow::Borrowed(*bytes))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(FILES.iter().map(|(path, bytes)| (Cow::Borrowed(*path), Cow::Borrowed(*bytes))))
    }

    /// There is no inline script to allow.
    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
