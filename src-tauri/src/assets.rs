use std::borrow::Cow;

use evenkeel_assets::FILES;
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};

/// Serves the embedded UI to the window.
pub struct Embedded;

impl<R: tauri::Runtime> tauri::Assets<R> for Embedded {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        FILES
            .iter()
            .find(|(name, _)| *name == key.as_ref().trim_start_matches('/'))
            .map(|(_, bytes)| Cow::Borrowed(*bytes))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(FILES.iter().map(|(name, bytes)| (Cow::Borrowed(*name), Cow::Borrowed(*bytes))))
    }

    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
