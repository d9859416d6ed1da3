//! The task my_geometry: a compute pass makes a rippling ring in each frame. The ring joins the
//! scene, so later tasks light it and give it shadows, with no wiring.
use gobo::sys::*;
use gobo::*;

// These are in the shader too.
const AROUND: u32 = 192;
const ACROSS: u32 = 32;
const VERTICES: u32 = AROUND * ACROSS * 6;
const GROUP_SIZE: u32 = 64;

const CENTRE: u32 = 0;
const RADIUS: u32 = 1;
const COLOR: u32 = 2;

const PARAMS: [Param; 3] = [
    Param::new(GOBO_PARAM_VECTOR, "centre", "0,2.6,19.5", "Where it is; at first, in the demo's hall")
        .flags(GOBO_PARAM_POSITION),
    Param::new(GOBO_PARAM_FLOAT, "radius", "1.5", "How far it reaches").range(0.001, 1000.0),
    Param::new(GOBO_PARAM_COLOR, "color", "0.9,0.3,0.1", "Its base colour"),
];

/// The host reads these in each frame.
#[derive(Clone, Copy)]
struct Build {
    material: Kept<gobo_mesh_material>,
    bounds: Kept<[f32; 6]>,
}

struct Ring;

impl TaskType for Ring {
    type Build = Build;

    fn init(_task: &Task) -> Result<Self> {
        Ok(Ring)
    }

    /// At every build: adds the pass, and puts its triangles into the scene.
    fn record(&self, task: &Task) -> Result<Build> {
        let build = Build { material: task.keep(Default::default())?, bounds: task.keep([0.0; 6])? };
        let pass = task.add_compute_pass(Some("vertices"), 0, 0, shader!("geometry.comp"));
        // A buffer with a vec4 for each vertex, which the pass fills.
        let add_vertices = |slot, name| {
            let buffer = task.add_buffer(name, u64::from(VERTICES) * 16);
            task.overwrite(pass, slot, buffer);
            buffer
        };
        let ring = Mesh {
            count: VERTICES,
            positions: add_vertices(0, "positions"),
            normals: add_vertices(1, "normals"),
            previous: add_vertices(2, "previous"),
            material: Some(build.material),
            ..Default::default()
        };
        task.add_list(List {
            name: "scene",
            flags: GOBO_LIST_AS_SCENE,
            source: task.find("scene_objects"),
            meshes: &[ring],
            bounds: Some(build.bounds),
            ..Default::default()
        });
        Ok(build)
    }

    /// Before each frame: sets the colour, and the box that shadows must cover.
    fn frame(&self, build: &mut Build, task: &Task) -> Result<()> {
        let base_color = task.vector(COLOR);
        build.material.set(gobo_mesh_material { base_color, roughness: 0.35, ..Default::default() });
        let ([x, y, z, _], reach) = (task.vector(CENTRE), task.float(RADIUS));
        build.bounds.set([x - reach, y - reach, z - reach, x + reach, y + reach, z + reach]);
        Ok(())
    }

    /// In every frame: runs the shader once for each vertex.
    fn execute(&self, _build: &mut Build, task: &Task, cmd: &Cmd, _id: u32) -> Result<()> {
        let [x, y, z, _] = task.vector(CENTRE);
        cmd.push(&[x, y, z, task.float(RADIUS)]);
        cmd.dispatch(VERTICES / GROUP_SIZE, 1, 1);
        Ok(())
    }
}

// The stage puts it before the shadows are drawn.
plugin!(Plugin {
    name: "my_geometry",
    version: env!("GOBO_PROJECT_VERSION"),
    author: "Your name",
    license: "Your licence",
    url: "https://example.com",
    types: vec![Type::new::<Ring>("my_geometry", "Adds a rippling ring", &[], &PARAMS)
        .stage(GOBO_STAGE_BEFORE_SCENE, 0)],
    required_extensions: &[GOBO_EXT_SCENE],
    ..Default::default()
});
