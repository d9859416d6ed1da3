//! Writing Gobo's plugins in Rust.
//!
//! Implement [`TaskType`], and export it with [`plugin!`]. The phases and their rules are those of
//! `gobo/plugin.h`. An `Err` or a panic becomes the task's error. A call to the host that fails has
//! said why itself, and later calls accept its zero, so there is no need to check each one.
//!
//! [`Task`] and [`Cmd`] wrap the usual calls. All the others are in [`sys`], for [`call!`].

/// Calls an entry of one of the host's tables, in an `unsafe` block:
/// `call!(task.graph().require_jitter, task.raw())`.
#[macro_export]
macro_rules! call {
    ($entry:expr $(, $argument:expr)* $(,)?) => {
        ($entry.expect("the host's table lacks an entry"))($($argument),*)
    };
}

/// Defines the library's export, from a [`Plugin`].
#[macro_export]
macro_rules! plugin {
    ($plugin:expr) => {
        #[no_mangle]
        pub extern "C" fn gobo_plugin_entry(_host_abi: u32) -> *const $crate::sys::gobo_plugin {
            $crate::Plugin::export(|| $plugin)
        }
    };
}

/// The SPIR-V of one of the SHADERS of `gobo_add_plugin`, by its file's name.
#[macro_export]
macro_rules! shader {
    ($name:literal) => {
        include_bytes!(concat!(env!("GOBO_SHADERS"), "/", $name, ".spv"))
    };
}

mod plugin;
mod scene;
pub mod sys;
mod task;

pub use plugin::{Param, Plugin, Port, TaskType, Type, EFFECT_PORTS};
pub use scene::{List, Material, Mesh};
pub use task::{Cmd, Kept, Task};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
pub type Resource = sys::gobo_resource;
pub type Pass = sys::gobo_pass;
