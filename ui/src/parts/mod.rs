//! The parts that every screen is built from.

mod dialog;
mod form;
mod icon;
mod menu;
mod states;
mod toast;
mod virtual_list;

pub use dialog::{Confirmation, Dialog, Modal, confirm};
pub use form::{Section, Segmented, Setting, Switch, TextField};
pub use icon::{Icon, Key};
pub use menu::{Menu, MenuItem};
pub use states::{CopyButton, Empty, Problem, ProgressBar, Skeleton, TaskStatus};
pub use toast::{Toast, ToastAction, Toasts, forget_undo, toast, undo_toast};
pub use virtual_list::VirtualList;
