//! As much of Gobo's C headers as this plugin uses. A struct that starts with its size may stop
//! early, and a table of the host's is only read as far as it is declared here.
use std::ffi::c_void;
use std::os::raw::c_char;

pub type Text = *const c_char;
pub type Handle = u64;
type Unused = usize; // a pointer that this plugin neither sets nor calls

pub const OK: i32 = 0;
pub const PORT_OUTPUT: u32 = 1;
pub const PARAM_INT: u32 = 1;
pub const FORMAT_RGBA16F: u32 = 13;
pub const FORMATS_COLOR: u32 = 7;
pub const PASS_COMPUTE: u32 = 0;
pub const PASS_TRANSFER: u32 = 2;
pub const PASS_WHEN_DISABLED: u32 = 4;
pub const READ: u32 = 0;
pub const WRITE: u32 = 2;
pub const USE_BIND: u32 = 1;
pub const USE_OVERWRITE: u32 = 2;

/// Declares C structs whose members are all public.
macro_rules! c_structs {
    ($($name:ident { $($member:ident: $type:ty),* $(,)? })*) => {
        $(#[repr(C)] pub struct $name { $(pub $member: $type),* })*
    };
}

c_structs! {
    // plugin.h
    Port { name: Text, doc: Text, meaning: Text, fallback: Text,
           kind: u32, flags: u32, formats: u32, reserved: u32 }
    Param { name: Text, doc: Text, initial: Text, choices: *const Text, min: f64, max: f64,
            kind: u32, flags: u32, components: u32, reserved: u32 }
    Value { v: [f32; 4], i: i32, reserved: u32, text: Text }
    Tables { size: u32, port_count: u32, port_stride: u32, param_count: u32, param_stride: u32,
             reserved: u32, ports: *const Port, params: *const Param }
    Task { size: u32, host_abi: u32, host: &'static HostApi, graph: &'static GraphApi,
           gpu: &'static GpuApi }
    HostApi {
        size: u32, reserved: u32, extension_to_fail: [Unused; 3],
        param: unsafe extern "C" fn(*mut Task, u32) -> *const Value,
    }
    TaskType {
        size: u32, priority: i32, id: Text, doc: Text, stage: Text, tables: *const Tables,
        state_size: u32, build_size: u32, create_to_declare: [Unused; 3],
        record: unsafe extern "C" fn(*mut Task) -> i32,
        allocated_and_is_ready: [Unused; 2],
        execute: unsafe extern "C" fn(*mut Task, *mut Cmd, u32),
    }
    Plugin { size: u32, required_abi: u32, name: Text, version: Text,
             types: *const *const TaskType }

    // graph.h
    PassDesc { size: u32, kind: u32, name: Text, id: u32, flags: u32 }
    UseDesc { size: u32, access: u32, resource: Handle, flags: u32, slot: u32 }
    GraphApi {
        size: u32, reserved: u32,
        input: unsafe extern "C" fn(*mut Task, u32) -> Handle,
        output: unsafe extern "C" fn(*mut Task, u32) -> Handle,
        resolve: unsafe extern "C" fn(*mut Task, u32, Handle),
        find: Unused,
        add_texture: unsafe extern "C" fn(*mut Task, &TextureDesc) -> Handle,
        add_buffer_to_set_meaning: [Unused; 6],
        add_pass: unsafe extern "C" fn(*mut Task, &PassDesc) -> Handle,
        declare_use: unsafe extern "C" fn(*mut Task, Handle, &UseDesc),
        add_copy: unsafe extern "C" fn(*mut Task, &PassDesc, Handle, Handle),
    }

    // gpu.h
    TextureDesc { size: u32, format: u32, name: Text, meaning: Text, like: Handle }
    Shader { size: u32, bytes: u32, code: *const u32 }
    PipelineDesc { size: u32, constant_count: u32, constants: *const u32, compute: *const Shader }
    GpuApi {
        size: u32, reserved: u32, create_texture_to_release: [Unused; 3],
        add_pipeline: unsafe extern "C" fn(*mut Task, Handle, &PipelineDesc) -> Handle,
    }
    Cmd { size: u32, reserved: u32, api: &'static CmdApi }
    CmdApi {
        size: u32, reserved: u32, bind_pipeline_to_bind_camera: [Unused; 3],
        push: unsafe extern "C" fn(*mut Cmd, *const c_void, u32),
        upload_and_dispatch: [Unused; 2],
        dispatch_over: unsafe extern "C" fn(*mut Cmd, Handle, u32),
    }
}

pub const fn size_of<T>() -> u32 {
    std::mem::size_of::<T>() as u32
}
