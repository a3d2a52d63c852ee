//! The parts that every screen is built from.

mod dialog;
mod form;
mod icon;
mod memo;
mod menu;
mod states;
mod timing;
mod toast;
mod virtual_list;

pub use dialog::{Confirmation, Dialog, Modal, confirm, confirm_discard};
pub use form::{Section, Segmented, Setting, Switch, TextField};
pub use icon::{Icon, Key, with_code};
pub use memo::passing_memo;
pub use menu::{Menu, MenuItem};
pub use states::{CopyButton, Empty, Problem, ProgressBar, RequestId, Skeleton, TaskStatus};
pub use timing::{after_start, every, rested};
pub use toast::{Toast, ToastAction, Toasts, forget_undo, toast, undo_toast};
pub use virtual_list::VirtualList;
