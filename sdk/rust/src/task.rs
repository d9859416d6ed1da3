//! Short calls over the host's tables, as `gobo/sdk.h` and `gobo/effect.h` have for C.
use crate::sys::*;
use crate::{Pass, Resource, Result};
use std::ffi::{CStr, CString};
use std::mem::{align_of, size_of, size_of_val};
use std::os::raw::c_char;

/// C's text ends at a zero, so any in `words` is replaced.
pub(crate) fn c_text(words: &str) -> CString {
    CString::new(words.replace('\0', "\u{fffd}")).unwrap_or_default()
}

unsafe fn rust_text(words: *const c_char) -> String {
    CStr::from_ptr(words).to_string_lossy().into_owned()
}

/// Calls `body` with a shader made of SPIR-V, whose bytes need not be aligned.
pub(crate) fn with_shader<T>(spirv: &[u8], body: impl FnOnce(&gobo_shader) -> T) -> T {
    let word = |bytes: &[u8]| u32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    let code: Vec<u32> = spirv.chunks_exact(4).map(word).collect();
    body(&gobo_shader { bytes: code.len() as u32 * 4, code: code.as_ptr(), ..Default::default() })
}

/// A value that the host reads in each frame. It lasts as one build does, so keep it in `Build`.
#[derive(Clone, Copy)]
pub struct Kept<T: Copy>(pub(crate) *mut T);

impl<T: Copy> Kept<T> {
    pub fn set(self, value: T) {
        unsafe { self.0.write(value) }
    }
}

/// The host's side of a task, during one call.
pub struct Task(*mut gobo_task);

impl Task {
    pub(crate) unsafe fn new(raw: *mut gobo_task) -> Task {
        Task(raw)
    }

    pub fn raw(&self) -> *mut gobo_task {
        self.0
    }

    pub fn host(&self) -> &gobo_host_api {
        unsafe { &*(*self.0).host }
    }

    pub fn graph(&self) -> &gobo_graph_api {
        unsafe { &*(*self.0).graph }
    }

    pub fn gpu(&self) -> &gobo_gpu_api {
        unsafe { &*(*self.0).gpu }
    }

    /// The table of an extension. It panics if the host has none that is as long as `T`.
    ///
    /// # Safety
    /// `T` must be the table that `id` stands for.
    pub unsafe fn extension<T>(&self, id: &str) -> &T {
        let table = call!(self.host().extension, self.0, c_text(id).as_ptr());
        let is_whole = !table.is_null() && *table.cast::<u32>() as usize >= size_of::<T>();
        assert!(is_whole, "this host lacks {id}, or has an older one");
        &*table.cast()
    }

    /// `level` is a `GOBO_LOG_*`.
    pub fn log(&self, level: u32, message: &str) {
        unsafe { call!(self.host().log, self.0, level, c_text(message).as_ptr()) }
    }

    // ---- Parameters ----

    fn value(&self, param: u32) -> gobo_value {
        unsafe { *call!(self.host().param, self.0, param) }
    }

    pub fn float(&self, param: u32) -> f32 {
        self.value(param).v[0]
    }

    /// Also of a bool or an enum.
    pub fn int(&self, param: u32) -> i32 {
        self.value(param).i
    }

    pub fn vector(&self, param: u32) -> [f32; 4] {
        self.value(param).v
    }

    pub fn text(&self, param: u32) -> String {
        unsafe { rust_text(self.value(param).text) }
    }

    // ---- In `init`. A change to a file that was read makes a new instance. ----

    fn files(&self) -> &gobo_files_api {
        unsafe { self.extension(GOBO_EXT_FILES) }
    }

    /// The path of a file that ships with the plugin.
    pub fn beside(&self, name: &str) -> String {
        unsafe { rust_text(call!(self.files().beside, self.0, c_text(name).as_ptr())) }
    }

    pub fn read_file(&self, path: &str) -> Result<&[u8]> {
        let mut bytes = 0;
        let data = unsafe { call!(self.host().read_file, self.0, c_text(path).as_ptr(), &mut bytes) };
        if data.is_null() {
            return Err(format!("cannot read {path}").into());
        }
        Ok(unsafe { std::slice::from_raw_parts(data.cast(), bytes as usize) })
    }

    /// A texture that holds a picture file. `flags` are `GOBO_LOAD_*`.
    pub fn load_picture(&self, name: &str, path: &str, flags: u32) -> Resource {
        let (name, path) = (c_text(name), c_text(path));
        let desc =
            gobo_picture_desc { flags, name: name.as_ptr(), path: path.as_ptr(), ..Default::default() };
        unsafe { call!(self.files().load_picture, self.0, &desc) }
    }

    /// A buffer of the task's own.
    pub fn create_buffer<T: Copy>(&self, name: &str, items: &[T]) -> Resource {
        let name = c_text(name);
        let desc = gobo_buffer_desc {
            name: name.as_ptr(),
            bytes: size_of_val(items) as u64,
            data: items.as_ptr().cast(),
            ..Default::default()
        };
        unsafe { call!(self.gpu().create_buffer, self.0, &desc) }
    }

    // ---- In `record` ----

    pub fn input(&self, port: u32) -> Resource {
        unsafe { call!(self.graph().input, self.0, port) }
    }

    pub fn output(&self, port: u32) -> Resource {
        unsafe { call!(self.graph().output, self.0, port) }
    }

    pub fn resolve(&self, port: u32, resource: Resource) {
        unsafe { call!(self.graph().resolve, self.0, port, resource) }
    }

    /// A built-in handle such as "view", or 0.
    pub fn find(&self, name: &str) -> Resource {
        unsafe { call!(self.graph().find, self.0, c_text(name).as_ptr()) }
    }

    pub fn info(&self, resource: Resource) -> gobo_resource_info {
        let mut info = gobo_resource_info::default();
        unsafe { call!(self.gpu().info, self.0, resource, &mut info) };
        info
    }

    pub fn keep<T: Copy>(&self, value: T) -> Result<Kept<T>> {
        assert!(align_of::<T>() <= 16, "the host aligns memory to 16 bytes");
        let memory = unsafe { call!(self.host().alloc, self.0, size_of::<T>() as u64) };
        if memory.is_null() {
            return Err("cannot keep a value".into());
        }
        Kept(memory.cast()).set(value);
        Ok(Kept(memory.cast()))
    }

    /// A texture of this build, with `scale` times the size of `like`.
    pub fn add_texture(&self, name: &str, format: gobo_format, like: Resource, scale: f32) -> Resource {
        let name = c_text(name);
        let meaning = self.info(like).meaning;
        let desc =
            gobo_texture_desc { format, name: name.as_ptr(), meaning, like, scale, ..Default::default() };
        unsafe { call!(self.graph().add_texture, self.0, &desc) }
    }

    pub fn add_buffer(&self, name: &str, bytes: u64) -> Resource {
        let name = c_text(name);
        let desc = gobo_buffer_desc { name: name.as_ptr(), bytes, ..Default::default() };
        unsafe { call!(self.graph().add_buffer, self.0, &desc) }
    }

    /// A compute pass with its pipeline. `flags` are `GOBO_PASS_*`, and `execute` gets `id`.
    pub fn add_compute_pass(&self, name: Option<&str>, id: u32, flags: u32, spirv: &[u8]) -> Pass {
        let name = name.map(c_text);
        let name = name.as_ref().map_or(std::ptr::null(), |name| name.as_ptr());
        let desc = gobo_pass_desc { name, id, flags, ..Default::default() };
        with_shader(spirv, |compute| unsafe {
            let pass = call!(self.graph().add_pass, self.0, &desc);
            let pipeline = gobo_pipeline_desc { compute, ..Default::default() };
            call!(self.gpu().add_pipeline, self.0, pass, &pipeline);
            pass
        })
    }

    fn bind(&self, pass: Pass, slot: u32, resource: Resource, access: u32, flags: u32) {
        let flags = flags | GOBO_USE_BIND;
        let desc = gobo_use_desc { access, resource, flags, slot, ..Default::default() };
        unsafe { call!(self.graph().r#use, self.0, pass, &desc) }
    }

    pub fn read(&self, pass: Pass, slot: u32, resource: Resource) {
        self.bind(pass, slot, resource, GOBO_READ, 0)
    }

    /// The pass writes a part of it.
    pub fn write(&self, pass: Pass, slot: u32, resource: Resource) {
        self.bind(pass, slot, resource, GOBO_WRITE, 0)
    }

    /// The pass writes all of it.
    pub fn overwrite(&self, pass: Pass, slot: u32, resource: Resource) {
        self.bind(pass, slot, resource, GOBO_WRITE, GOBO_USE_OVERWRITE)
    }

    /// All of a one-pass effect whose ports start with `EFFECT_PORTS`. Returns the pass, for more
    /// uses from slot 2 on.
    pub fn effect_record(&self, spirv: &[u8]) -> Pass {
        let source = self.input(0);
        let is_wide = self.info(source).format == GOBO_FORMAT_RGBA32F;
        let format = if is_wide { GOBO_FORMAT_RGBA32F } else { GOBO_FORMAT_RGBA16F };
        let output = self.add_texture("output", format, source, 0.0);
        self.resolve(1, output);
        let pass = self.add_compute_pass(None, 0, GOBO_PASS_PER_PIXEL, spirv);
        self.read(pass, 0, source);
        self.overwrite(pass, 1, output);

        let name = c_text("pass through");
        let disabled = gobo_pass_desc {
            kind: GOBO_PASS_TRANSFER,
            name: name.as_ptr(),
            flags: GOBO_PASS_WHEN_DISABLED,
            ..Default::default()
        };
        unsafe { call!(self.graph().add_copy, self.0, &disabled, source, output) };
        pass
    }

    /// Records a private task of any type, and returns its "output".
    pub fn subtask(
        &self,
        name: &str,
        kind: &str,
        inputs: &[(&str, Resource)],
        params: &[(&str, &str)],
    ) -> Resource {
        let graph = self.graph();
        unsafe {
            let sub = call!(graph.subtask, self.0, c_text(name).as_ptr(), c_text(kind).as_ptr());
            for (port, resource) in inputs {
                call!(graph.connect, self.0, sub, c_text(port).as_ptr(), *resource);
            }
            for (param, text) in params {
                call!(graph.set_text, self.0, sub, c_text(param).as_ptr(), c_text(text).as_ptr());
            }
            call!(graph.record_subtask, self.0, sub, 0);
            call!(graph.subtask_output, self.0, sub, c_text("output").as_ptr())
        }
    }

    // ---- In `frame` and `execute` ----

    pub fn frame_block(&self) -> gobo_frame_block {
        unsafe { *(*self.0).frame }
    }

    pub fn camera_block(&self) -> gobo_camera_block {
        unsafe { *(*self.0).camera }
    }

    /// One invocation for each texel of an effect's output.
    pub fn effect_dispatch(&self, cmd: &Cmd) {
        cmd.dispatch_over(self.output(1))
    }
}

/// The commands of one pass.
pub struct Cmd(*mut gobo_cmd);

impl Cmd {
    pub(crate) unsafe fn new(raw: *mut gobo_cmd) -> Cmd {
        Cmd(raw)
    }

    pub fn raw(&self) -> *mut gobo_cmd {
        self.0
    }

    pub fn api(&self) -> &gobo_cmd_api {
        unsafe { &*(*self.0).api }
    }

    /// `values` is an array, or a `#[repr(C)]` struct with the layout of the shader's block.
    pub fn push<T: Copy>(&self, values: &T) {
        unsafe { call!(self.api().push, self.0, (values as *const T).cast(), size_of::<T>() as u32) }
    }

    pub fn dispatch(&self, x: u32, y: u32, z: u32) {
        unsafe { call!(self.api().dispatch, self.0, x, y, z) }
    }

    /// One invocation for each texel.
    pub fn dispatch_over(&self, texture: Resource) {
        unsafe { call!(self.api().dispatch_over, self.0, texture, 0) }
    }
}
