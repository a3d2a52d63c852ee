//! What a feature keeps in memory between operations, found by its type.

use std::{any::Any, sync::Arc};

use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct States(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl States {
    pub(crate) fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut states = self.0.lock();
        states.iter().find_map(|state| state.clone().downcast().ok()).unwrap_or_else(|| {
            let state = Arc::<T>::default();
            states.push(state.clone());
            state
        })
    }
}
