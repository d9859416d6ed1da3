//! An effect in Rust, with no crates and no C: the ABI is plain structs and function pointers.
mod gobo;

use gobo::*;
use std::ptr::null;

macro_rules! text {
    ($words:literal) => {
        concat!($words, "\0").as_ptr().cast()
    };
}

const SOURCE: u32 = 0;
const OUTPUT: u32 = 1;
const LEVELS: u32 = 0;

#[repr(C, align(4))]
struct Words<Bytes: ?Sized>(Bytes);
static SPIRV: &Words<[u8]> = &Words(*include_bytes!(env!("POSTERIZE_SPIRV")));

unsafe extern "C" fn record(task: *mut Task) -> i32 {
    let (graph, gpu) = ((*task).graph, (*task).gpu);
    let source = (graph.input)(task, SOURCE);
    let texture = TextureDesc {
        size: size_of::<TextureDesc>(),
        format: FORMAT_RGBA16F,
        name: text!("output"),
        meaning: null(),
        like: source,
    };
    let output = (graph.add_texture)(task, &texture);
    (graph.resolve)(task, OUTPUT, output);

    let pass_of = |kind, flags| PassDesc { size: size_of::<PassDesc>(), kind, name: null(), id: 0, flags };
    (graph.add_copy)(task, &pass_of(PASS_TRANSFER, PASS_WHEN_DISABLED), source, output);
    let pass = (graph.add_pass)(task, &pass_of(PASS_COMPUTE, 0));
    for (slot, resource, access, flags) in [
        (SOURCE, source, READ, USE_BIND),
        (OUTPUT, output, WRITE, USE_BIND | USE_OVERWRITE),
    ] {
        let usage = UseDesc { size: size_of::<UseDesc>(), access, resource, flags, slot };
        (graph.declare_use)(task, pass, &usage);
    }

    let shader = Shader {
        size: size_of::<Shader>(),
        bytes: SPIRV.0.len() as u32,
        code: SPIRV.0.as_ptr().cast(),
    };
    let pipeline = PipelineDesc {
        size: size_of::<PipelineDesc>(),
        constant_count: 0,
        constants: null(),
        compute: &shader,
    };
    (gpu.add_pipeline)(task, pass, &pipeline);
    OK
}

unsafe extern "C" fn execute(task: *mut Task, cmd: *mut Cmd, _pass: u32) {
    let steps = ((*((*task).host.param)(task, LEVELS)).i - 1) as f32;
    let api = (*cmd).api;
    (api.push)(cmd, (&steps as *const f32).cast(), size_of::<f32>());
    (api.dispatch_over)(cmd, ((*task).graph.output)(task, OUTPUT), 0);
}

const fn port(name: Text, doc: Text, flags: u32, formats: u32) -> Port {
    Port { name, doc, meaning: null(), fallback: null(), kind: 0, flags, formats, reserved: 0 }
}

const PORTS: &[Port] = &[
    port(text!("source"), text!("The picture to work on"), 0, FORMATS_COLOR),
    port(text!("output"), text!("The result"), PORT_OUTPUT, 0),
];

const PARAMS: &[Param] = &[Param {
    name: text!("levels"),
    doc: text!("How many values each channel keeps"),
    initial: text!("6"),
    choices: null(),
    min: 2.0,
    max: 256.0,
    kind: PARAM_INT,
    flags: 0,
    components: 0,
    reserved: 0,
}];

const POSTERIZE: &TaskType = &TaskType {
    size: size_of::<TaskType>(),
    priority: 0,
    id: text!("posterize"),
    doc: text!("Leaves only a few shades"),
    stage: text!("after_tonemap"),
    tables: &Tables {
        size: size_of::<Tables>(),
        port_count: PORTS.len() as u32,
        port_stride: size_of::<Port>(),
        param_count: PARAMS.len() as u32,
        param_stride: size_of::<Param>(),
        reserved: 0,
        ports: PORTS.as_ptr(),
        params: PARAMS.as_ptr(),
    },
    state_size: 0,
    build_size: 0,
    create_to_declare: [0; 3],
    record,
    allocated_and_is_ready: [0; 2],
    execute,
};

const TYPES: &[*const TaskType] = &[POSTERIZE, null()];

const PLUGIN: &Plugin = &Plugin {
    size: size_of::<Plugin>(),
    required_abi: 0,
    name: text!("posterize"),
    version: text!("1.0"),
    types: TYPES.as_ptr(),
};

#[no_mangle]
pub extern "C" fn gobo_plugin_entry(_host_abi: u32) -> *const Plugin {
    PLUGIN
}
