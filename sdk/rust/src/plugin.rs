//! Describing a plugin, and the functions that the host calls.
use crate::sys::*;
use crate::task::{c_text, Cmd, Task};
use crate::Result;
use std::ffi::{c_void, CStr};
use std::mem::{align_of, size_of};
use std::os::raw::c_char;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering};

/// A task's state. A build is recorded while the last one renders, on another thread, so what
/// frames change belongs in `Build`, or behind a lock.
pub trait TaskType: Sized + Send + Sync {
    /// What `record` hands to the frames of its build. It is never dropped.
    type Build: Copy;
    /// The extensions of the files that it opens, such as ".palette". The host puts the path of
    /// such a file into the parameter "file".
    const OPENS: &'static [&'static str] = &[];

    /// Once: reads files, and makes the task's own resources.
    fn init(task: &Task) -> Result<Self>;
    /// At every build, before any `record`: states what it needs of earlier tasks.
    fn declare(&self, _task: &Task) -> Result<()> {
        Ok(())
    }
    /// At every build: resolves each output, and adds passes.
    fn record(&self, task: &Task) -> Result<Self::Build>;
    /// Before each frame's passes.
    fn frame(&self, _build: &mut Self::Build, _task: &Task) -> Result<()> {
        Ok(())
    }
    /// In every frame, for each pass that runs, with the id that the pass was given.
    fn execute(&self, _build: &mut Self::Build, _task: &Task, _cmd: &Cmd, _id: u32) -> Result<()> {
        Ok(())
    }
}

/// As `gobo_port`. Empty text is none.
#[derive(Clone, Copy)]
pub struct Port {
    pub name: &'static str,
    pub doc: &'static str,
    pub meaning: &'static str,
    pub fallback: &'static str,
    pub kind: u32,
    pub flags: u32,
    pub formats: u32,
}

impl Port {
    /// An input for any texture.
    pub const fn input(name: &'static str, doc: &'static str) -> Port {
        Port { name, doc, meaning: "", fallback: "", kind: GOBO_TEXTURE, flags: 0, formats: 0 }
    }

    pub const fn output(name: &'static str, doc: &'static str) -> Port {
        Port { flags: GOBO_PORT_OUTPUT, ..Port::input(name, doc) }
    }
}

/// An effect's first two ports, which are also its shader's first two slots.
pub const EFFECT_PORTS: [Port; 2] = [
    Port {
        meaning: GOBO_MEANING_COLOR,
        formats: GOBO_FORMATS_COLOR,
        ..Port::input("source", "The picture to work on")
    },
    Port::output("output", "The result"),
];

/// As `gobo_param`, whose `type` is `kind` here.
#[derive(Clone, Copy)]
pub struct Param {
    pub name: &'static str,
    pub doc: &'static str,
    pub initial: &'static str,
    pub choices: &'static [&'static str],
    pub min: f64,
    pub max: f64,
    pub kind: u32,
    pub flags: u32,
    pub components: u32,
}

impl Param {
    /// `kind` is a `GOBO_PARAM_*`, and `initial` the default as a user would type it.
    pub const fn new(kind: u32, name: &'static str, initial: &'static str, doc: &'static str) -> Param {
        Param { name, doc, initial, choices: &[], min: 0.0, max: 0.0, kind, flags: 0, components: 0 }
    }

    pub const fn range(self, min: f64, max: f64) -> Param {
        Param { min, max, ..self }
    }

    pub const fn flags(self, flags: u32) -> Param {
        Param { flags, ..self }
    }
}

/// A task type's description. Calls name ports and parameters by their places here.
pub struct Type(gobo_task_type);

impl Type {
    pub fn new<T: TaskType>(id: &str, doc: &str, ports: &[Port], params: &[Param]) -> Type {
        assert!(align_of::<T::Build>() <= 16, "a Build is aligned to at most 16 bytes");
        let port = |port: &Port| gobo_port {
            name: text(port.name),
            doc: text(port.doc),
            meaning: text(port.meaning),
            fallback: text(port.fallback),
            kind: port.kind,
            flags: port.flags,
            formats: port.formats,
            ..Default::default()
        };
        let param = |param: &Param| gobo_param {
            name: text(param.name),
            doc: text(param.doc),
            initial: text(param.initial),
            choices: texts(param.choices),
            min: param.min,
            max: param.max,
            r#type: param.kind,
            flags: param.flags,
            components: param.components,
            ..Default::default()
        };
        let tables = gobo_tables {
            port_count: ports.len() as u32,
            port_stride: size_of::<gobo_port>() as u32,
            param_count: params.len() as u32,
            param_stride: size_of::<gobo_param>() as u32,
            ports: forever(ports.iter().map(port)),
            params: forever(params.iter().map(param)),
            ..Default::default()
        };
        Type(gobo_task_type {
            id: text(id),
            doc: text(doc),
            tables: forever([tables]),
            state_size: size_of::<Option<Box<T>>>() as u32,
            build_size: size_of::<T::Build>() as u32,
            init: Some(init::<T>),
            declare: Some(declare::<T>),
            record: Some(record::<T>),
            execute: Some(execute::<T>),
            event: Some(event::<T>),
            destroy: Some(destroy::<T>),
            extension: Some(extension::<T>),
            ..Default::default()
        })
    }

    /// Where `--add` puts it: a `GOBO_STAGE_*`, within which a lower priority comes first.
    pub fn stage(self, stage: &str, priority: i32) -> Type {
        Type(gobo_task_type { stage: text(stage), priority, ..self.0 })
    }
}

/// As `gobo_plugin`.
#[derive(Default)]
pub struct Plugin {
    pub name: &'static str,
    pub version: &'static str,
    pub author: &'static str,
    pub license: &'static str,
    pub url: &'static str,
    pub types: Vec<Type>,
    pub required_extensions: &'static [&'static str],
    pub required_plugins: &'static [&'static str],
    pub required_features: &'static [&'static str],
    pub optional_features: &'static [&'static str],
}

impl Plugin {
    /// For `plugin!`. The description is made once, and lasts for ever.
    #[doc(hidden)]
    pub fn export(describe: fn() -> Plugin) -> *const gobo_plugin {
        static MADE: AtomicPtr<gobo_plugin> = AtomicPtr::new(null_mut());
        if MADE.load(Ordering::Acquire).is_null() {
            let plugin = describe();
            let made = gobo_plugin {
                name: text(plugin.name),
                version: text(plugin.version),
                author: text(plugin.author),
                license: text(plugin.license),
                url: text(plugin.url),
                types: forever(plugin.types.iter().map(|one| forever([one.0])).chain([null()])),
                required_extensions: texts(plugin.required_extensions),
                required_plugins: texts(plugin.required_plugins),
                required_features: texts(plugin.required_features),
                optional_features: texts(plugin.optional_features),
                ..Default::default()
            };
            MADE.store(forever([made]) as *mut _, Ordering::Release);
        }
        MADE.load(Ordering::Acquire)
    }
}

fn forever<T: 'static>(items: impl IntoIterator<Item = T>) -> *const T {
    Vec::from_iter(items).leak().as_ptr()
}

fn text(words: &str) -> *const c_char {
    if words.is_empty() {
        null()
    } else {
        c_text(words).into_raw()
    }
}

fn texts(list: &[&str]) -> *const *const c_char {
    forever(list.iter().map(|words| c_text(words).into_raw() as _).chain([null()]))
}

// ---- What the host calls. It starts `state` and `build` as zeros, and calls nothing but `destroy`
// once `init` or `record` has failed. ----

unsafe fn guard(raw: *mut gobo_task, body: impl FnOnce(&Task) -> Result<()>) -> gobo_status {
    let task = Task::new(raw);
    let message = match catch_unwind(AssertUnwindSafe(|| body(&task))) {
        Ok(Ok(())) => return GOBO_OK,
        Ok(Err(error)) => error.to_string(),
        Err(panic) => {
            let written = panic.downcast_ref::<String>().map(String::as_str);
            let words = written.or_else(|| panic.downcast_ref::<&str>().copied());
            format!("it panicked: {}", words.unwrap_or("no reason given"))
        }
    };
    call!(task.host().fail, raw, c_text(&message).as_ptr())
}

unsafe fn state<'a, T>(raw: *mut gobo_task) -> &'a T {
    &**(*raw).state.cast::<*const T>()
}

unsafe fn build<'a, T: TaskType>(raw: *mut gobo_task) -> &'a mut T::Build {
    &mut *(*raw).build.cast()
}

unsafe extern "C" fn init<T: TaskType>(raw: *mut gobo_task) -> gobo_status {
    guard(raw, |task| {
        (*raw).state.cast::<Option<Box<T>>>().write(Some(Box::new(T::init(task)?)));
        Ok(())
    })
}

unsafe extern "C" fn declare<T: TaskType>(raw: *mut gobo_task) -> gobo_status {
    guard(raw, |task| state::<T>(raw).declare(task))
}

unsafe extern "C" fn record<T: TaskType>(raw: *mut gobo_task) -> gobo_status {
    guard(raw, |task| {
        call!(task.graph().subscribe, raw, GOBO_EVENT_FRAME, 0);
        (*raw).build.cast::<T::Build>().write(state::<T>(raw).record(task)?);
        Ok(())
    })
}

unsafe extern "C" fn event<T: TaskType>(raw: *mut gobo_task, _id: u32, event: *const gobo_event) {
    if (*event).r#type == GOBO_EVENT_FRAME {
        guard(raw, |task| state::<T>(raw).frame(build::<T>(raw), task));
    }
}

unsafe extern "C" fn execute<T: TaskType>(raw: *mut gobo_task, cmd: *mut gobo_cmd, id: u32) {
    guard(raw, |task| state::<T>(raw).execute(build::<T>(raw), task, &Cmd::new(cmd), id));
}

unsafe extern "C" fn destroy<T: TaskType>(raw: *mut gobo_task) {
    guard(raw, |_| {
        *(*raw).state.cast::<Option<Box<T>>>() = None;
        Ok(())
    });
}

/// A generic function has no statics of its own, so the tables are kept by their lists.
unsafe extern "C" fn extension<T: TaskType>(id: *const c_char) -> *const c_void {
    static OPENERS: std::sync::Mutex<Vec<(&[&str], usize)>> = std::sync::Mutex::new(Vec::new());
    if T::OPENS.is_empty() || CStr::from_ptr(id).to_bytes() != GOBO_EXT_OPENER.as_bytes() {
        return null();
    }
    let mut openers = OPENERS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if let Some(known) = openers.iter().find(|known| known.0 == T::OPENS) {
        return known.1 as _;
    }
    let table = forever([gobo_opener_api { extensions: texts(T::OPENS), ..Default::default() }]);
    openers.push((T::OPENS, table as usize));
    table.cast()
}
